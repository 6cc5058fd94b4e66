// Paints terrain. A stroke is sent in stretches as it is drawn, and is undone as one.

import { box, byId, element, select } from "./dom.js";
import { coalesced } from "./status.js";
import { View } from "./view.js";

/** Each tool, and the kind of ground that it leaves. */
export const PAINTS = new Map([
  ["Wall", "wall"],
  ["Slow ground", "swamp"],
  ["Erase", "ground"],
]);
const SLOW_KINDS = ["swamp", "forest", "rubble", "mud", "shallows", "sand"];
const MOST_POINTS_A_CALL = 500;

export class Brush {
  tool = "";
  #size = element("input", {
    type: "range",
    min: "0.5",
    max: "16",
    step: "0.5",
    value: "2",
    ariaLabel: "Brush radius",
    title: "Brush radius",
  });
  #slowKind = select(SLOW_KINDS, () => {});
  /** @type {{points: Point[], radius: number, kind: string, continues: boolean}[]} stretches whose result has not come */
  #unsent = [];
  /** Whether a stroke has ended, and the map is yet to be analysed afresh and kept. */
  #hasEnded = false;
  #view = new View();
  controls = box("row", this.#size, this.#slowKind);

  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.#slowKind.ariaLabel = "Kind of ground";
    this.pick(this.tool);
  }

  /** @param {string} tool */
  pick(tool) {
    this.tool = tool;
    this.controls.hidden = !PAINTS.has(tool);
    this.#slowKind.hidden = tool !== "Slow ground";
  }

  /** @param {Point} at @returns {Drag | undefined} */
  press(at) {
    const kind = this.#slowKind.hidden ? PAINTS.get(this.tool) : this.#slowKind.value;
    if (!kind) return undefined;
    const radius = this.#size.valueAsNumber;
    let stretch = { points: [at], radius, kind, continues: false };
    let previous = at;
    this.#unsent.push(stretch);
    this.#showWetPaint();
    this.#send();
    const move = (/** @type {Point} */ to) => {
      if (this.#unsent.indexOf(stretch) < 1 || stretch.points.length >= MOST_POINTS_A_CALL) {
        this.#unsent.push((stretch = { points: [previous], radius, kind, continues: true }));
      }
      stretch.points.push((previous = to));
      this.#showWetPaint();
      this.#send();
    };
    const end = () => ((this.#hasEnded = true), this.#send());
    this.#hasEnded = false;
    return { move, end, cancel: end, showsItself: true };
  }

  #send = coalesced(async () => {
    if (this.#unsent.length === 0) {
      if (!this.#hasEnded) return;
      this.#hasEnded = false;
      return this.table.change("settle", { since: this.table.terrain.revision });
    }
    const stroke = { ...this.#unsent[0], since: this.table.terrain.revision };
    await this.table.edit("paint", stroke).finally(() => this.#unsent.shift());
    this.#send();
  });

  /** Follows the view, and takes away the paint whose result is now drawn. @param {Pen} pen */
  draw({ view }) {
    this.#view = view;
    this.#showWetPaint();
  }

  /** The paint that is still on its way lies over the canvases, so that a move of the brush redraws neither. */
  #showWetPaint() {
    const onScreen = (/** @type {Point} */ at) => this.#view.toScreen(at);
    const lines = this.#unsent.map(({ points }) => `M${[points[0], ...points].map(onScreen).join(" ")}`);
    byId("wet-paint").setAttribute("d", lines.join(""));
    byId("wet-paint").setAttribute("stroke-width", String(2 * this.#size.valueAsNumber * this.#view.scale));
  }

  /** Hides the paint that is on its way. */
  leave() {
    byId("wet-paint").removeAttribute("d");
  }
}
