// The Terrain tab: layers, facts, painting and export.

import { Brush, PAINTS } from "../brush.js";
import {
  box,
  button,
  checkbox,
  choice,
  download,
  element,
  field,
  fileButton,
  fill,
  numberInput,
  section,
  text,
} from "../dom.js";
import { drawAmbushes, drawAvenues, drawChokepoints, drawObjects, drawPlaces } from "../draw/features.js";
import { INK } from "../draw/palette.js";
import { RING } from "../draw/symbols.js";
import { describe } from "../inspect.js";
import { call } from "../server.js";
import { settingField } from "../settings.js";
import { attempt, notify, redraw } from "../status.js";
import { capitalised, counted } from "../words.js";
import { drawRoute } from "./routes.js";

const EXPORTS = [
  ["PNG", "png"],
  ["SVG", "svg"],
  ["JSON", "json"],
  ["GeoJSON", "geojson"],
  ["Moving AI map", "map"],
  ["The map, with every kind", "fieldcraft"],
];

/** @implements {Tab} */
export class TerrainTab {
  name = "Terrain";
  /** @type {Record<string, boolean>} */
  #layers = {
    overlay: true,
    clearance: false,
    places: true,
    chokepoints: true,
    route: false,
    avenues: false,
    ambushes: false,
    sight: false,
    fire: false,
  };
  /** @type {{at: Point, pixel: number} | undefined} */
  #picked;
  #summary = box("stack");
  #facts = box("stack");
  #scale = Object.assign(
    numberInput(1, 10_000, (scale) => attempt(() => this.table.reanalyse({ scale: scale || null }))),
    { placeholder: "from the map" },
  );
  #undo = button("Undo", () => this.undo());
  #redo = button("Redo", () => this.redo());

  /** @param {import("../situation.js").Situation} situation @param {Choices} choices @param {import("../opener.js").Opener} opener */
  constructor(situation, choices, opener) {
    const traceButton = fileButton("Trace a picture…", ([file]) => opener.trace(file), { accept: "image/*" });
    const reread = button("Read it another way…", () => opener.askAgain());
    this.situation = situation;
    this.table = situation.table;
    this.brush = new Brush(this.table);
    const tool = choice(["Inspect", ...PAINTS.keys()], (name) => this.#pickTool(name));
    this.tools = box("row", tool.element, this.brush.controls, this.#undo, this.#redo);
    const toggle = (/** @type {string} */ layer) =>
      checkbox(capitalised(layer), this.#layers[layer], (isOn) => ((this.#layers[layer] = isOn), this.enter()));
    this.panel = box(
      "",
      section(
        "Map",
        this.#summary,
        settingField(this.table, "Profile", "profile", choices.profiles),
        settingField(this.table, "Method", "method", choices.methods),
        field("Scale, in cells", this.#scale),
        reread,
      ),
      section("Layers", box("columns", ...Object.keys(this.#layers).map(toggle))),
      section("Facts", this.#facts),
      section(
        "Export",
        box("row", ...EXPORTS.map(([label, extension]) => button(label, () => this.#export(extension)))),
      ),
      section("No map file?", text("Paint walls over a screenshot or a drawing.", "faint"), box("row", traceButton)),
    );
    this.table.addEventListener("open", () => (this.#picked = undefined));
    this.table.addEventListener("change", () => this.#refresh());
    situation.addEventListener("answer", () => this.#showFacts());
    this.#refresh();
  }

  /** @param {string} name */
  #pickTool(name) {
    this.brush.pick(name);
    redraw();
  }

  enter() {
    const { route, avenues, ambushes, clearance, sight, fire } = this.#layers;
    this.situation.want({ route, avenues: avenues || ambushes, clearance, cover: sight || fire });
  }

  leave() {
    this.situation.wants = {};
    this.brush.leave();
  }

  hint() {
    // The paint would seem to do nothing.
    if (this.brush.tool === "Slow ground" && this.table.terrain.analysis.profile === "default")
      return "Drag to paint. Nothing slows the default profile: pick infantry to see the effect.";
    return this.brush.controls.hidden
      ? "Click anything for its facts. Drag to pan, scroll to zoom."
      : "Drag to paint. The right button pans.";
  }

  backdrop() {
    const [{ overlay, places, sight, fire }, { planes }] = [this.#layers, this.situation];
    const { land, picture } = this.table;
    return {
      land,
      picture,
      overlay,
      places,
      clearance: planes.clearance,
      sight: sight ? planes.sight : undefined,
      fire: fire ? planes.fire : undefined,
    };
  }

  /** The parts of the study whose layers are on. @returns {Study} */
  #shownStudy() {
    const { avenues, ambushes, route } = this.situation.study;
    return { route, avenues: this.#layers.avenues ? avenues : [], ambushes: this.#layers.ambushes ? ambushes : [] };
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [{ terrain }, { wants }, study] = [this.table, this.situation, this.#shownStudy()];
    drawObjects(pen, terrain);
    if (this.#layers.places) drawPlaces(pen, terrain.analysis);
    if (this.#layers.chokepoints) drawChokepoints(pen, terrain.analysis);
    drawAvenues(pen, study.avenues ?? []);
    drawAmbushes(pen, study.ambushes ?? []);
    if (study.route) drawRoute(pen, study.route);
    if (wants.route || wants.avenues) this.situation.drawEnds(pen);
    if (wants.route || wants.avenues || wants.cover) this.situation.drawEnemies(pen);
    if (this.#picked) pen.symbol(this.#picked.at, RING, { stroke: INK, width: 2, cased: true });
    this.brush.draw(pen);
  }

  /** @param {Point} at @param {number} pixel */
  press(at, pixel) {
    const [{ wants }, { ends, enemies }] = [this.situation, this.situation.setup];
    const movable = wants.route || wants.avenues ? [ends, enemies] : wants.cover ? [enemies] : [];
    return this.brush.press(at) ?? this.situation.grab(at, pixel, movable);
  }

  /** @param {Point} at @param {number} pixel */
  click(at, pixel) {
    this.#picked = { at, pixel };
    this.#showFacts();
  }

  undo() {
    this.table.step("undo");
  }

  redo() {
    this.table.step("redo");
  }

  /** @param {string} extension */
  #export(extension) {
    attempt(async () => {
      const { body, blobs } = await call("export", { extension });
      const save = () => download(`${this.table.terrain.name}.${extension}`, blobs.file);
      if (body.lost.length === 0) return save();
      notify(`A Moving AI map has no ${body.lost.join(", ")}. A project holds them all, and every command reads it.`, [
        button("Save a project", () => this.#export("fieldcraft")),
        button("Export without them", save),
      ]);
    });
  }

  #refresh() {
    const { name, notes, analysis, undo, redo, land, scale } = this.table.terrain;
    this.#scale.value = String(scale ?? "");
    [this.#undo.disabled, this.#redo.disabled] = [undo === 0, redo === 0];
    const count = (/** @type {string} */ kind) =>
      counted(analysis.places.filter((place) => place.kind === kind && !place.scrap).length, kind);
    const found = `${count("region")}, ${count("corridor")}, ${counted(analysis.chokepoints.length, "chokepoint")}`;
    const remarks = notes.map((note) => text(`${capitalised(note)}.`, "faint"));
    fill(this.#summary, element("h3", {}, name), text(`${land.width} × ${land.height} cells: ${found}.`), ...remarks);
    this.#showFacts();
  }

  #showFacts() {
    const shown = {
      terrain: this.table.terrain,
      land: this.table.land,
      study: this.#shownStudy(),
      planes: this.situation.planes,
    };
    const picked = this.#picked;
    fill(
      this.#facts,
      ...(picked
        ? describe(shown, picked.at, picked.pixel)
        : [text("Click a place, a chokepoint, an avenue or an ambush.", "faint")]),
    );
  }
}
