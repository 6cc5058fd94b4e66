// The Replay tab: play and scrub a recorded game, through either side's eyes, and ask why.

import { box, button, element, field, fill, grid, refill, section, select, setOptions, text } from "../dom.js";
import { Land } from "../draw/land.js";
import { INK, sideColour } from "../draw/palette.js";
import { GRASP } from "../draw/symbols.js";
import { drawShots, drawUnits, radiusOf } from "../draw/units.js";
import { clamp, distance, nearest } from "../geometry.js";
import { DesireChart } from "../replay/desires.js";
import { drawFog } from "../replay/fog.js";
import { PlanChart } from "../replay/plans.js";
import { identityAt, isOpenTo, notesUpTo, shotsAt, unitsAt, valueAt } from "../replay/recording.js";
import { Why, noteCards, notesAbout, tickLink } from "../replay/why.js";
import { redraw } from "../status.js";

const SPEEDS = ["1×", "4×", "16×", "64×"];
/** For rules that do not say. */
const TICKS_PER_SECOND = 8;
const SHOT_TICKS = 3;
const NOTES_SHOWN = 8;
const BOOKKEEPING = ["desire", "step"];

/** @implements {Tab} */
export class ReplayTab {
  name = "Replay";
  /** @type {Recording & {backdrop: Backdrop} | undefined} */
  #shown;
  /** Fractional while playing. */
  #time = 0;
  #isPlaying = false;
  #frameRequest = 0;
  /** @type {Life | undefined} */
  #picked;
  #play = button("Play", () => this.#setPlaying(!this.#isPlaying), "primary");
  #speed = Object.assign(
    select(SPEEDS, () => {}),
    { value: "16×", ariaLabel: "Speed" },
  );
  #scrubber = element("input", {
    type: "range",
    min: "0",
    ariaLabel: "Tick",
    oninput: () => this.#seek(this.#scrubber.valueAsNumber),
  });
  #clock = element("output");
  #viewer = select([], () => this.#keepToViewer());
  #mind = select([], () => this.#buildCharts());
  #desires = new DesireChart();
  #plans = new PlanChart();
  #standing = box("stack");
  #aims = text("", "faint");
  #why = new Why((tick) => this.#jump(tick));
  #whySection = section("Why?", this.#why.element);
  #journal = box("stack");

  /** @param {HTMLElement} [invitation] shown until a replay is open @param {string[]} [story] paragraphs, in which ticks become links */
  constructor(invitation, story) {
    const linked = (/** @type {string} */ words) =>
      words
        .split(/(?<=\btick )(\d+)/)
        .map((part, index) => (index % 2 ? tickLink(Number(part), (tick) => this.#jump(tick)) : part));
    this.invitation = invitation;
    this.details = box(
      "",
      this.#whySection,
      story && section("The story", ...story.map((words) => element("p", { className: "story" }, ...linked(words)))),
      section("Game", this.#standing),
      section("Desires", this.#desires.element, this.#aims),
      section("Plan: dark is done, pale is to come", this.#plans.element),
      section("Latest decisions", this.#journal),
    );
    this.panel = box("", invitation, this.details);
    const key = text("| plan  ▲ repair  ✕ failure", "caption key");
    this.dock = box(
      "",
      box(
        "transport",
        this.#play,
        this.#speed,
        box("scrubber", this.#scrubber, this.#plans.strip),
        box("", this.#clock, key),
      ),
    );
    this.tools = box("row", field("Fog of", this.#viewer), field("Thoughts of", this.#mind));
    this.details.hidden = this.dock.hidden = this.tools.hidden = true;
    new ResizeObserver(() => this.#buildCharts()).observe(this.#desires.element);
  }

  /** @param {Packet<Recording>} packet @param {number} [mind] whose thoughts to show */
  open(packet, mind) {
    const { replay, aims } = packet.body;
    const meanings = aims.map(([name, aim]) => `“${name}” is for ${aim}`);
    this.#aims.textContent = `Each desire runs from 0 to 1, and becomes a goal when it is strong: ${meanings.join(", ")}.`;
    this.#shown = { ...packet.body, backdrop: { land: new Land(packet) } };
    [this.#time, this.#picked, this.#scrubber.max] = [0, undefined, String(replay.ticks)];
    setOptions(this.#viewer, ["nobody", ...sideNames(replay)]);
    setOptions(this.#mind, sideNames(replay));
    this.#viewer.disabled = !replay.sides.some((side) => side.fogged);
    this.#mind.selectedIndex =
      mind ??
      Math.max(
        0,
        replay.sides.findIndex((side) => side.journal.length > 0),
      );
    this.details.hidden = this.dock.hidden = this.tools.hidden = false;
    if (this.invitation) this.invitation.hidden = true;
    this.#setPlaying(false);
    this.#buildCharts();
  }

  get #tick() {
    return Math.floor(this.#time);
  }

  /** The side whose fog is shown, if any. */
  get #fogOf() {
    return this.#viewer.selectedIndex > 0 ? this.#viewer.selectedIndex - 1 : undefined;
  }

  /** Under a side's fog, only its team's thoughts can be read. */
  #keepToViewer() {
    const [replay, viewer] = [this.#shown?.replay, this.#fogOf];
    if (!replay) return;
    [...this.#mind.options].forEach((option, side) => (option.disabled = !isOpenTo(replay, side, viewer)));
    if (viewer !== undefined && this.#mind.selectedOptions[0].disabled) this.#mind.selectedIndex = viewer;
    this.#buildCharts();
  }

  /** Goes to `tick`, and stays there. @param {number} tick */
  #jump(tick) {
    this.#setPlaying(false);
    this.#seek(tick);
  }

  #seek = (/** @type {number} */ time) => {
    this.#time = clamp(time, 0, this.#shown?.replay.ticks ?? 0);
    this.#refresh();
  };

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    const ticks = this.#shown?.replay.ticks ?? 0;
    cancelAnimationFrame(this.#frameRequest);
    [this.#isPlaying, this.#play.textContent] = [isPlaying, isPlaying ? "Pause" : "Play"];
    if (!isPlaying) return;
    if (this.#time >= ticks) this.#time = 0;
    const pace = this.#shown?.replay.rules.ticks_per_second || TICKS_PER_SECOND;
    let before = performance.now();
    const frame = () => {
      const now = performance.now();
      this.#seek(this.#time + (Math.min(250, now - before) / 1000) * pace * parseInt(this.#speed.value));
      before = now;
      if (this.#time >= ticks) this.#setPlaying(false);
      else this.#frameRequest = requestAnimationFrame(frame);
    };
    this.#frameRequest = requestAnimationFrame(frame);
  }

  play() {
    this.#setPlaying(true);
  }

  leave() {
    this.#setPlaying(false);
  }

  hint() {
    return this.#shown ? "Click any unit to ask why. Scroll to zoom." : "Open or drop a replay of any engine.";
  }

  backdrop() {
    return this.#shown?.backdrop;
  }

  /** @param {Pen} pen */
  draw(pen) {
    if (!this.#shown) return;
    const [{ replay, backdrop }, viewer] = [this.#shown, this.#fogOf];
    const units = unitsAt(replay, this.#time, viewer);
    if (viewer !== undefined) drawFog(pen, backdrop.land, replay, viewer, units, this.#tick);
    drawUnits(pen, units, replay.rules.kinds, sideNames(replay));
    drawShots(pen, shotsAt(replay, units, this.#tick, SHOT_TICKS));
    const picked = units.find((unit) => unit.id === this.#picked?.id);
    if (!picked || !this.#picked) return;
    const isOpen = isOpenTo(replay, identityAt(this.#picked, this.#tick).owner, viewer);
    const route = isOpen && notesAbout(replay, this.#picked, this.#tick)[0]?.detail?.route;
    if (route) pen.arrow(route, { stroke: sideColour(picked.owner ?? 0), width: 2, dash: [6, 5] });
    pen.circle(picked.position, 1.5 * radiusOf(replay.rules.kinds[picked.kind]) + 6 / pen.view.scale, {
      stroke: INK,
      width: 2,
      cased: true,
    });
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    if (!this.#shown) return;
    const { replay } = this.#shown;
    const gap = (/** @type {Unit} */ unit) => distance(unit.position, at) - radiusOf(replay.rules.kinds[unit.kind]);
    const unit = nearest(unitsAt(replay, this.#time, this.#fogOf), gap, GRASP * pixel);
    this.#picked = replay.units.find((life) => life.id === unit?.id);
    this.#refresh();
    if (this.#picked) this.#whySection.scrollIntoView({ block: "nearest" });
  }

  #buildCharts() {
    const side = this.#shown?.replay.sides[this.#mind.selectedIndex];
    if (!side || !this.#shown) return;
    for (const chart of [this.#desires, this.#plans]) chart.build(side, this.#shown.replay.ticks, this.#seek);
    this.#refresh();
  }

  #refresh() {
    if (!this.#shown) return;
    const [{ replay }, tick] = [this.#shown, this.#tick];
    [this.#scrubber.value, this.#clock.value] = [String(tick), `tick ${tick} of ${replay.ticks}`];
    this.#desires.show(tick);
    this.#plans.show(tick);
    fill(this.#standing, ...standing(replay, tick, this.#fogOf));
    this.#whySection.hidden = !this.#picked;
    if (this.#picked) this.#why.show(this.#shown, this.#picked, tick, this.#fogOf);
    const notes = notesUpTo(replay.sides[this.#mind.selectedIndex]?.journal ?? [], tick).filter(
      (note) => !BOOKKEEPING.includes(note.topic),
    );
    const latest = notes.slice(-NOTES_SHOWN).reverse();
    refill(
      this.#journal,
      latest.map((note) => [note.tick, note.what, note.why]),
      () => [latest.length > 0 ? noteCards(latest, (to) => this.#jump(to)) : text("None so far.", "faint")],
    );
    redraw();
  }
}

/** Players of the same name are told apart by number. @param {Replay} replay */
const sideNames = ({ sides }) =>
  sides.map(({ name }, index) =>
    sides.filter((side) => side.name === name).length > 1 ? `${name} (player ${index})` : name,
  );

/** @param {Replay} replay @param {number} tick @param {number | undefined} viewer */
function standing(replay, tick, viewer) {
  const [names, units] = [sideNames(replay), unitsAt(replay, tick, viewer)];
  const rows = replay.sides.map((side, player) => {
    const own = units.filter((unit) => unit.owner === player);
    const buildings = own.filter((unit) => replay.rules.kinds[unit.kind].speed === 0).length;
    const stock = viewer === undefined || viewer === player ? (valueAt(side.stock, tick) ?? [0]).join(" / ") : "?";
    return [names[player], String(own.length - buildings), String(buildings), stock];
  });
  const winners = names.filter((_, player) => replay.sides[player].team === replay.winner);
  const outcome = `${winners.length > 0 ? `Won by ${winners.join(" and ")}` : "No winner"}. Engine: ${replay.engine}.`;
  const drops = replay.sides.flatMap(({ dropped }, player) =>
    dropped === undefined ? [] : [`${names[player]} was dropped at tick ${dropped}.`],
  );
  return [grid(["", "Units", "Buildings", "Stock"], rows), text([outcome, ...drops].join(" "), "faint")];
}
