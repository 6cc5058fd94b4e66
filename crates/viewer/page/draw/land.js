// A map's cells as the server sent them, and the images and outlines made from them when first needed.

/** The values of the `going` plane. */
export const Going = { UNRESTRICTED: 0, RESTRICTED: 1, SEVERE: 2, SHUT: 3 };

export class Land {
  /** @type {Map<string, any>} */
  #made = new Map();
  /** The row of the map that the first row of the planes is. */
  top = 0;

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

  /** The first row that looks different in `old`, which has the same size, and the row after the last. @param {Land} old */
  rowsChangedSince(old) {
    const [colours, oldColours] = [this, old].map((land) => new Uint32Array(land.planes.colours.buffer));
    const [going, oldGoing, palette, oldPalette] = [this.planes.going, old.planes.going, this.#palette, old.#palette];
    const isSame = (/** @type {number} */ index) =>
      colours[index] === oldColours[index] &&
      going[index] === oldGoing[index] &&
      palette[this.places[index]] === oldPalette[old.places[index]];
    let [first, end] = [0, colours.length];
    while (first < end && isSame(first)) first++;
    while (first < end && isSame(end - 1)) end--;
    return [Math.floor(first / this.columns), Math.ceil(end / this.columns)];
  }

  /** The land of some rows alone. @param {number} from @param {number} to */
  strip(from, to) {
    const [top, bottom] = [Math.max(0, from), Math.min(this.rows, to)];
    const cut = (/** @type {Uint8Array} */ plane) =>
      plane.slice((top * plane.length) / this.rows, (bottom * plane.length) / this.rows);
    const blobs = Object.fromEntries(Object.entries(this.planes).map(([name, plane]) => [name, cut(plane)]));
    const land = { width: this.width, height: (bottom - top) * this.step, step: this.step, kinds: this.kinds };
    return Object.assign(new Land({ body: { land, tints: this.tints }, blobs }), { top });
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
