// A map's cells as the server sent them, and the images and outlines made from them when first needed.
//
// A window is `[left, top, columns, rows]`, in samples.

import { clamp, grown, union } from "../geometry.js";

/** The values of the `going` plane. */
export const Going = { UNRESTRICTED: 0, RESTRICTED: 1, SEVERE: 2, SHUT: 3 };

export class Land {
  /** @type {Map<string, any>} */
  #made = new Map();
  /** Where on the map the planes begin. */
  corner = [-0.5, -0.5];
  /** The window that patches have changed since the land was last drawn. */
  stale = [0, 0, 0, 0];

  /** @param {Packet<{land: LandFacts, tints?: [number, number[]][]}>} packet */
  constructor({ body, blobs }) {
    this.width = body.land.width;
    this.height = body.land.height;
    /** Cells from one sample to the next: 1 except on a very large map. */
    this.step = body.land.step;
    this.columns = Math.ceil(this.width / this.step);
    this.rows = Math.ceil(this.height / this.step);
    this.kinds = body.land.kinds;
    this.tints = body.tints ?? [];
    this.planes = blobs;
    this.places = new Uint32Array(blobs.places?.buffer ?? new ArrayBuffer(0));
  }

  /** Where the cell at `at` is in each plane. @param {Point} at */
  indexOf(at) {
    const [x, y] = at.map((value) => Math.floor(Math.round(value) / this.step));
    return y * this.columns + x;
  }

  /** @template Thing @param {string} name @param {() => Thing} make @returns {Thing} */
  #once(name, make) {
    if (!this.#made.has(name)) this.#made.set(name, make());
    return this.#made.get(name);
  }

  get colours() {
    return this.#once("colours", () => imageOf(this.planes.colours.buffer, this.columns));
  }

  get placeTints() {
    return this.#once("tints", () => paletteImage(this.places, this.#palette, this.columns));
  }

  /** The tint of each value of the `places` plane. */
  get #palette() {
    return this.#once("palette", () => {
      const palette = new Uint32Array(this.tints.reduce((most, [id]) => Math.max(most, id), 0) + 2);
      for (const [id, tint] of this.tints) palette[id + 1] = packed(tint);
      return palette;
    });
  }

  /** Takes in an answer that holds only the `window` of the planes that has changed. @param {Packet<Terrain>} packet */
  patch({ body, blobs }) {
    const [window, oldPalette] = [body.window ?? [0, 0, 0, 0], this.#palette];
    for (const [name, part] of Object.entries(blobs)) {
      const plane = this.planes[name];
      this.#forEachRow(plane, window, (row, at) => row.set(part.subarray(at, at + row.length)));
    }
    [this.kinds, this.tints] = [body.land.kinds, body.tints];
    this.#made.clear();
    const retinted = body.analysis.places.filter(({ id }) => this.#palette[id + 1] !== oldPalette[id + 1]);
    const windows = retinted.map(({ bounds }) =>
      grown(
        bounds.map((cells) => Math.floor(cells / this.step)),
        1,
      ),
    );
    this.stale = [window, ...windows].reduce(union, this.stale);
  }

  /** The land of a window alone. @param {number[]} window */
  part([x, y, width, height]) {
    const [left, top] = [clamp(x, 0, this.columns - 1), clamp(y, 0, this.rows - 1)];
    const [columns, rows] = [clamp(x + width, 1, this.columns) - left, clamp(y + height, 1, this.rows) - top];
    const cut = (/** @type {Uint8Array} */ plane) => {
      const part = new Uint8Array(columns * rows * this.#bytesASample(plane));
      this.#forEachRow(plane, [left, top, columns, rows], (row, at) => part.set(row, at));
      return part;
    };
    const blobs = Object.fromEntries(Object.entries(this.planes).map(([name, plane]) => [name, cut(plane)]));
    const land = { width: columns * this.step, height: rows * this.step, step: this.step, kinds: this.kinds };
    const corner = [left, top].map((samples) => samples * this.step - 0.5);
    return Object.assign(new Land({ body: { land, tints: this.tints }, blobs }), { corner });
  }

  /** @param {Uint8Array} plane */
  #bytesASample(plane) {
    return plane.length / (this.columns * this.rows);
  }

  /** Visits each row of a window, with the count of its bytes that came before. @param {Uint8Array} plane @param {number[]} window @param {(row: Uint8Array, at: number) => void} visit */
  #forEachRow(plane, [left, top, columns, rows], visit) {
    const bytes = this.#bytesASample(plane);
    for (let row = 0; row < rows; row++) {
      const start = ((top + row) * this.columns + left) * bytes;
      visit(plane.subarray(start, start + columns * bytes), row * columns * bytes);
    }
  }

  get kindsPresent() {
    return this.#once("kinds", () => this.kinds.filter((_, kind) => this.planes.kinds.includes(kind)));
  }

  /** The cells of one class of going, if there are any. @param {number} going */
  area(going) {
    return this.#once(`going ${going}`, () => areaOf(this.planes.going, going, this.columns));
  }

  /** The border between passable and impassable ground. */
  get edge() {
    return this.#once("edge", () => edgeOf(this.planes.going, Going.SEVERE, this.columns));
  }
}

/** Red, green, blue and opacity as one pixel of an image. @param {number[]} channels */
export const packed = (channels) => new Uint32Array(Uint8Array.from(channels).buffer)[0];

/** @param {ArrayBuffer} pixels @param {number} columns */
export function imageOf(pixels, columns) {
  const data = new ImageData(new Uint8ClampedArray(pixels), columns);
  const canvas = new OffscreenCanvas(data.width, data.height);
  canvas.getContext("2d")?.putImageData(data, 0, 0);
  return canvas;
}

/** @param {Uint8Array | Uint32Array} plane @param {ArrayLike<number>} palette @param {number} columns */
export function paletteImage(plane, palette, columns) {
  const pixels = new Uint32Array(plane.length);
  for (let index = 0; index < plane.length; index++) pixels[index] = palette[plane[index]] ?? 0;
  return imageOf(pixels.buffer, columns);
}

/** Where `plane` equals `value`, as a rectangle for each run. @param {Uint8Array} plane @param {number} value @param {number} columns */
export function areaOf(plane, value, columns) {
  let start = plane.indexOf(value);
  if (start < 0) return undefined;
  const path = new Path2D();
  while (start >= 0) {
    let end = start + 1;
    while (plane[end] === value && end % columns) end++;
    path.rect(start % columns, Math.floor(start / columns), end - start, 1);
    start = plane.indexOf(value, end);
  }
  return path;
}

/** The cell sides that part values below `level` from the rest. @param {Uint8Array} plane @param {number} level @param {number} columns */
export function edgeOf(plane, level, columns) {
  const path = new Path2D();
  // The row at which each column's open stretch of edge began, or -1.
  const tops = new Int32Array(columns).fill(-1);
  const rows = plane.length / columns;
  for (let y = 0; y <= rows; y++) {
    let left = -1;
    for (let x = 0, index = y * columns; x <= columns; x++, index++) {
      const isInside = x < columns && y < rows;
      const isLow = isInside && plane[index] < level;
      if (isInside && y > 0 && isLow !== plane[index - columns] < level) {
        if (left < 0) left = x;
      } else if (left >= 0) {
        path.moveTo(left, y);
        path.lineTo(x, y);
        left = -1;
      }
      if (isInside && x > 0 && isLow !== plane[index - 1] < level) {
        if (tops[x] < 0) tops[x] = y;
      } else if (x < columns && tops[x] >= 0) {
        path.moveTo(x, tops[x]);
        path.lineTo(x, y);
        tops[x] = -1;
      }
    }
  }
  return path;
}
