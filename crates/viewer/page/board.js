// The map on the screen: the land on one canvas, and a tab's marks on another above it.

import { button, byId, element, fill } from "./dom.js";
import { drawBackdrop } from "./draw/backdrop.js";
import { Pen } from "./draw/pen.js";
import { clamp, grown } from "./geometry.js";
import { listenForGestures } from "./gestures.js";
import { redraw } from "./status.js";
import { View } from "./view.js";

const ZOOM_STEP = 1.5;
const PAN_STEP = 60;
/** Smoothing and outlines reach this far from a cell. */
const BLEED_PIXELS = 2;
const SAMPLE_SIZE = [28, 20];

export class Board {
  view = new View();
  /** @type {Tab | undefined} */
  tab;
  #frame = byId("board");
  #ground = /** @type {HTMLCanvasElement} */ (byId("ground"));
  #marks = /** @type {HTMLCanvasElement} */ (byId("marks"));
  #cells = [1, 1];
  /** @type {unknown[]} what the ground canvas was last drawn from */
  #groundInputs = [];
  /** @type {Pen["keys"]} */
  #groundKeys = new Map();
  #legendNames = "";

  constructor() {
    listenForGestures(this.#marks, this);
    new ResizeObserver(redraw).observe(this.#frame);
    const zoom = (/** @type {number} */ factor) => () =>
      this.view.zoom(
        factor,
        this.#pixels().map((side) => side / 2),
      );
    const pan = (/** @type {Point} */ way) => () => this.view.pan(way.map((sign) => sign * PAN_STEP));
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": zoom(ZOOM_STEP),
      "=": zoom(ZOOM_STEP),
      "-": zoom(1 / ZOOM_STEP),
      0: () => (this.view.isFitted = true),
      ArrowLeft: pan([1, 0]),
      ArrowRight: pan([-1, 0]),
      ArrowUp: pan([0, 1]),
      ArrowDown: pan([0, -1]),
    };
    const press = (/** @type {string} */ key) => (keys[key](), redraw());
    this.#frame.onkeydown = (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      press(event.key);
    };
    const controls = [
      ["+", "+", "Zoom in"],
      ["−", "-", "Zoom out"],
      ["Fit", "0", "Fit the map"],
    ];
    const control = (/** @type {string[]} */ [label, key, title]) =>
      Object.assign(
        button(label, () => press(key)),
        { title, ariaLabel: title },
      );
    fill(byId("zoom"), ...controls.map(control));
  }

  #pixels() {
    return [this.#frame.clientWidth, this.#frame.clientHeight];
  }

  /** The point of the map nearest to `pixel`, to a tenth of a cell. @param {Point} pixel */
  cellAt(pixel) {
    return this.view.toMap(pixel).map((value, axis) => Math.round(10 * clamp(value, 0, this.#cells[axis] - 1)) / 10);
  }

  paint() {
    const [backdrop, pixels] = [this.tab?.backdrop(), this.#pixels()];
    const cells = backdrop ? [backdrop.land.width, backdrop.land.height] : this.#cells;
    if (String(cells) !== String(this.#cells)) [this.#cells, this.view.isFitted] = [cells, true];
    if (this.view.isFitted) this.view.fit(cells, pixels);
    this.tab?.aim?.(this.view, pixels);
    const placement = [this.view.scale, ...this.view.origin];
    this.#frame.dataset.view = String(placement);

    this.#paintGround(backdrop, pixels, [...placement, ...pixels, ...cells, devicePixelRatio]);
    const pen = new Pen(this.#marks, pixels, this.view);
    if (backdrop) this.tab?.draw(pen);
    pen.finish();
    this.#showLegend(new Map([...pen.keys, ...this.#groundKeys]));
  }

  /** Draws only what has changed. @param {Backdrop | undefined} backdrop @param {number[]} pixels @param {number[]} frame */
  #paintGround(backdrop, pixels, frame) {
    const inputs = [...frame, ...Object.entries(backdrop ?? {}).flat()];
    const isSame =
      inputs.length === this.#groundInputs.length &&
      inputs.every((input, index) => input === this.#groundInputs[index]);
    if (isSame && !backdrop?.land.stale[2]) return;
    const { clip, part } = isSame && backdrop ? this.#stalePart(backdrop.land) : {};
    const pen = new Pen(this.#ground, pixels, this.view, clip);
    if (backdrop) {
      drawBackdrop(pen, backdrop, part);
      backdrop.land.stale = [0, 0, 0, 0];
    }
    [this.#groundInputs, this.#groundKeys] = [inputs, pen.keys];
  }

  /** The corners in pixels of what must be drawn again, and enough land to draw there. @param {Land} land */
  #stalePart(land) {
    const margin = 1 + Math.ceil(BLEED_PIXELS / (this.view.scale * land.step));
    const [x, y, width, height] = grown(land.stale, margin).map((samples) => samples * land.step);
    const clip = [0, 1].map((share) => this.view.toScreen([x + share * width - 0.5, y + share * height - 0.5]));
    return { clip, part: land.part(grown(land.stale, 2 * margin)) };
  }

  /** @param {Pen["keys"]} keys */
  #showLegend(keys) {
    const names = String([...keys.keys()]);
    if (names === this.#legendNames) return;
    this.#legendNames = names;
    const entries = [...keys].map(([name, drawSample]) => {
      const [canvas, view] = [element("canvas"), new View()];
      view.origin = SAMPLE_SIZE.map((side) => side / 2);
      drawSample(new Pen(canvas, SAMPLE_SIZE, view));
      return element("li", {}, canvas, name);
    });
    fill(byId("legend"), ...entries);
  }
}
