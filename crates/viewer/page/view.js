// Which part of a map is on the screen.

import { clamp } from "./geometry.js";

const MARGIN = 28;
const MOST_PIXELS_A_CELL = 96;

export class View {
  /** Pixels to a cell. */
  scale = 1;
  /** The screen position of the centre of cell (0, 0). */
  origin = [0, 0];
  /** Whether the whole map is kept in sight as the window changes. */
  isFitted = true;
  #leastScale = 0;

  /** @param {Point} at */
  toScreen(at) {
    return [this.origin[0] + at[0] * this.scale, this.origin[1] + at[1] * this.scale];
  }

  /** @param {Point} pixel */
  toMap(pixel) {
    return pixel.map((value, axis) => (value - this.origin[axis]) / this.scale);
  }

  /** @param {number[]} cells @param {number[]} pixels */
  fit(cells, pixels) {
    this.scale = Math.min(...cells.map((side, axis) => Math.max(1, pixels[axis] - 2 * MARGIN) / side));
    this.origin = cells.map((side, axis) => (pixels[axis] - (side - 1) * this.scale) / 2);
    this.#leastScale = this.scale / 2;
  }

  /** Comes as near as it can without showing much beyond the map. @param {Point} at @param {number[]} cells @param {number[]} pixels */
  centreOn(at, cells, pixels, scale = this.scale) {
    [this.scale, this.isFitted] = [scale, false];
    this.origin = pixels.map((side, axis) => {
      const ends = [MARGIN, side - MARGIN - cells[axis] * scale];
      return Math.round(clamp(side / 2 - at[axis] * scale, Math.min(...ends), Math.max(...ends)));
    });
  }

  /** @param {Point} shift in pixels */
  pan(shift) {
    this.origin = this.origin.map((value, axis) => value + shift[axis]);
    this.isFitted = false;
  }

  /** @param {number} factor @param {Point} pixel stays where it is */
  zoom(factor, pixel) {
    const fixed = this.toMap(pixel);
    this.scale = clamp(this.scale * factor, this.#leastScale, Math.max(MOST_PIXELS_A_CELL, 4 * this.#leastScale));
    this.origin = pixel.map((value, axis) => value - fixed[axis] * this.scale);
    this.isFitted = false;
  }
}
