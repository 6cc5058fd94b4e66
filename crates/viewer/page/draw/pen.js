// Draws at map positions, with widths and sizes in pixels, and gathers the legend as it goes.

import { distanceToLine, head, last, length } from "../geometry.js";
import { INK, PAPER } from "./palette.js";

/** @typedef {{fill?: string | CanvasPattern, stroke?: string, width?: number, dash?: number[], cased?: boolean}} Style */
/** @typedef {{colour?: string, size?: number, gap?: number, minor?: boolean}} LabelStyle */

/** The line that a legend's sample follows. */
export const SAMPLE_LINE = [
  [-12, 0],
  [12, 0],
];
const FONT = 'system-ui, "Segoe UI", "Liberation Sans", sans-serif';
const LINE_GAP = 5;
const LABEL_SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
  [1, 1],
  [-1, -1],
  [1, -1],
  [-1, 1],
];
/** A label that must be written may also stand a line or two farther off. */
const FAR_LABEL_SIDES = [...LABEL_SIDES, ...[2, -2, 3, -3].map((lines) => [0, lines])];

export class Pen {
  /** @type {Map<string, (sample: Pen) => void>} */
  keys = new Map();
  /** @type {{pixel: Point, words: string, style: LabelStyle}[]} */
  #labels = [];
  /** @type {number[][]} the middle and half size of each thing that labels keep off */
  #taken = [];
  /** @type {Point[][]} the arrows, which labels keep off if they can */
  #lines = [];
  #fontSize = 0;

  /** Clears `canvas`, or the `clip` between two corners in pixels, and then keeps to it. @param {HTMLCanvasElement} canvas @param {number[]} size @param {import("../view.js").View} view @param {Point[]} [clip] */
  constructor(canvas, size, view, clip) {
    const [width, height] = size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    if (clip) {
      const [left, top, right, bottom] = clip.flat().map((value) => Math.round(value * devicePixelRatio));
      this.context.restore();
      this.context.save();
      this.context.clip(new Path2D(`M${left} ${top}H${right}V${bottom}H${left}Z`));
      this.context.clearRect(left, top, right - left, bottom - top);
    } else {
      this.context.reset();
      this.context.save();
    }
    this.context.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.context, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.size = size;
    this.view = view;
  }

  /** Adds to the legend. The sample is drawn in pixels round (0, 0). @param {string} name @param {(sample: Pen) => void} drawSample */
  key(name, drawSample) {
    if (!this.keys.has(name)) this.keys.set(name, drawSample);
  }

  /** @param {Path2D} path in pixels @param {Style} style */
  paint(path, { fill, stroke, width = 1.5, dash = [], cased }) {
    const { context } = this;
    if (cased) {
      context.setLineDash([]);
      Object.assign(context, { strokeStyle: PAPER, lineWidth: width + 3 }).stroke(path);
    }
    if (fill) Object.assign(context, { fillStyle: fill }).fill(path);
    context.setLineDash(dash);
    if (stroke) Object.assign(context, { strokeStyle: stroke, lineWidth: width }).stroke(path);
  }

  /** @param {Point[]} points @param {Style} style */
  line(points, style) {
    this.paint(pathOf(points.map((at) => this.view.toScreen(at))), style);
  }

  /** @param {Point[]} points @param {Style} style */
  arrow(points, style) {
    const pixels = points.map((at) => this.view.toScreen(at));
    const size = 7 + 2 * (style.width ?? 1.5);
    const shaft = head(pixels, length(pixels) - size);
    if (length(pixels) < size) return;
    const [base, tip] = [last(shaft), last(pixels)];
    const wing = (/** @type {number} */ side) => [
      base[0] + side * (tip[1] - base[1]),
      base[1] - side * (tip[0] - base[0]),
    ];
    this.#lines.push(pixels);
    this.paint(pathOf(shaft), style);
    this.paint(pathOf([tip, wing(0.5), wing(-0.5), tip]), { fill: style.stroke, stroke: style.stroke, width: 1 });
  }

  /** @param {Point} at @param {number} radius in cells @param {Style} style */
  circle(at, radius, style) {
    const [path, [x, y]] = [new Path2D(), this.view.toScreen(at)];
    path.arc(x, y, radius * this.view.scale, 0, 2 * Math.PI);
    this.paint(path, style);
  }

  /** @param {Point} middle @param {number[]} size in cells @param {Style} style */
  rectangle(middle, size, style) {
    const [path, [x, y]] = [new Path2D(), this.view.toScreen([middle[0] - size[0] / 2, middle[1] - size[1] / 2])];
    path.rect(x, y, size[0] * this.view.scale, size[1] * this.view.scale);
    this.paint(path, style);
  }

  /** @param {Point} at @param {string} outline SVG path data, in pixels round `at` @param {Style} style @param {number} [zoom] */
  symbol(at, outline, style, zoom = 1) {
    const [path, [x, y]] = [new Path2D(), this.view.toScreen(at)];
    path.addPath(new Path2D(outline), new DOMMatrix([zoom, 0, 0, zoom, x, y]));
    this.paint(path, style);
  }

  /** Keeps labels `reach` pixels away from `at`. @param {Point} at @param {number} reach */
  reserve(at, reach) {
    this.#taken.push([...this.view.toScreen(at), reach, reach]);
  }

  /** Setting a font is slow, even to what it is already. @param {number} size */
  #withFont(size) {
    if (size !== this.#fontSize) [this.#fontSize, this.context.font] = [size, `600 ${size}px ${FONT}`];
    return this.context;
  }

  /** Writes on `pixel` at once. @param {Point} pixel @param {string} words @param {string} colour @param {number} size */
  write([x, y], words, colour, size, hasHalo = false) {
    const context = Object.assign(this.#withFont(size), { fillStyle: colour, strokeStyle: PAPER, lineWidth: 3 });
    context.setLineDash([]);
    if (hasHalo) context.strokeText(words, x, y);
    context.fillText(words, x, y);
  }

  /** Writes `gap` pixels from `at`, on a clear side. A minor label with no room is left out. @param {Point} at @param {string} words @param {LabelStyle} [style] */
  label(at, words, style = {}) {
    const pixel = this.view.toScreen(at);
    if (pixel.every((value, axis) => value >= 0 && value <= this.size[axis]))
      this.#labels.push({ pixel, words, style });
  }

  /** Writes the labels, over all else. */
  finish() {
    this.#labels.sort((one, other) => Number(one.style.minor ?? false) - Number(other.style.minor ?? false));
    for (const { pixel, words, style } of this.#labels) {
      const { colour = INK, minor, size = minor ? 11 : 12, gap = 0 } = style;
      const half = [this.#withFont(size).measureText(words).width / 2 + 2, size / 2 + 1];
      const beside = minor ? LABEL_SIDES : FAR_LABEL_SIDES;
      const sides = gap ? beside : this.#lines.length > 0 ? [[0, 0], ...LABEL_SIDES] : [[0, 0]];
      const spots = sides.map((side) =>
        pixel.map((value, axis) => value + side[axis] * ((gap || LINE_GAP) + half[axis])),
      );
      const isClear = (/** @type {Point} */ each) => this.#isClear(each, half);
      const spot =
        spots.find((each) => isClear(each) && this.#isOffLines(each, half)) ??
        spots.find(isClear) ??
        (minor ? undefined : spots[0]);
      if (!spot) continue;
      this.#taken.push([...spot, ...half]);
      this.write(spot, words, colour, size, true);
    }
  }

  /** @param {Point} spot @param {number[]} half */
  #isOffLines([x, y], [width, height]) {
    const probes = [-1, -0.5, 0, 0.5, 1].map((share) => [x + share * Math.max(0, width - height), y]);
    return probes.every((probe) => this.#lines.every((line) => distanceToLine(probe, line) > height + 2));
  }

  /** @param {Point} spot @param {number[]} half */
  #isClear(spot, half) {
    const overlaps = (/** @type {number[]} */ other) =>
      Math.abs(spot[0] - other[0]) < half[0] + other[2] - 0.1 &&
      Math.abs(spot[1] - other[1]) < half[1] + other[3] - 0.1;
    return (
      spot.every((value, axis) => value >= half[axis] && value <= this.size[axis] - half[axis]) &&
      !this.#taken.some(overlaps)
    );
  }
}

/** @param {Point[]} pixels */
function pathOf(pixels) {
  const path = new Path2D();
  for (const [x, y] of pixels) path.lineTo(x, y);
  return path;
}
