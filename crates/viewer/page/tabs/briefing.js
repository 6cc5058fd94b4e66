// The Briefing tab of a stand-alone page: the story of a match, and what the ground meant for it.

import { bold, box, button, card, cards, element, fill, section, text } from "../dom.js";
import { drawAmbushes, drawAvenues, drawChokepoints, drawObjects, drawPlaces } from "../draw/features.js";
import { Land } from "../draw/land.js";
import { ENEMY, INK, series } from "../draw/palette.js";
import { RING, drawFriend, drawObjective, drawStart } from "../draw/symbols.js";
import { describe } from "../inspect.js";

/** @implements {Tab} */
export class BriefingTab {
  name = "Briefing";
  /** @type {Point | undefined} */
  #picked;
  #facts = box("stack", text("Click a place, a chokepoint, an avenue or an ambush.", "faint"));

  /** @param {Packet<Terrain & {brief: Brief, story: string[]}>} packet @param {() => void} watch */
  constructor(packet, watch) {
    this.terrain = packet.body;
    this.land = new Land(packet);
    const { name, story, brief } = packet.body;
    this.tools = button("Watch the match", watch, "primary");
    this.panel = box(
      "",
      section("The story", element("h3", {}, name), ...story.map((line) => text(line))),
      section("Facts", this.#facts),
      section(
        "Avenues of approach",
        cards(brief.avenues.map(({ reason }, index) => card(series(index), bold(`Avenue ${index}`), reason))),
      ),
      section("Key terrain", text(brief.key_terrain.reason)),
      section("Where the defender would wait", cards(brief.ambushes.map(({ reason }) => card(ENEMY, reason)))),
      brief.attack && section("A plan of attack", text(brief.attack.reason)),
    );
  }

  hint() {
    return "Click anything for its facts. Drag to pan, scroll to zoom.";
  }

  backdrop() {
    return { land: this.land, overlay: true, places: true };
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { analysis, brief } = this.terrain;
    drawObjects(pen, this.terrain);
    drawPlaces(pen, analysis);
    drawChokepoints(pen, analysis);
    drawAvenues(pen, brief.avenues);
    drawAmbushes(pen, brief.ambushes);
    for (const { staging, units, avenue } of brief.attack?.groups ?? [])
      drawFriend(pen, staging, String(units), series(avenue));
    drawStart(pen, brief.from);
    drawObjective(pen, brief.to);
    if (this.#picked) pen.symbol(this.#picked, RING, { stroke: INK, width: 2, cased: true });
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    this.#picked = at;
    fill(
      this.#facts,
      ...describe({ terrain: this.terrain, land: this.land, study: this.terrain.brief, planes: {} }, at, pixel),
    );
    this.#facts.scrollIntoView({ block: "nearest" });
  }
}
