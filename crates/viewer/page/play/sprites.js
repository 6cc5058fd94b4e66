// Draws each kind once for each owner and zoom, since copying a picture is far quicker than drawing it.

import { element } from "../dom.js";
import { Pen } from "../draw/pen.js";
import { drawUnits, radiusOf } from "../draw/units.js";
import { View } from "../view.js";

const MARGIN_PIXELS = 8;

export class Sprites {
  /** @type {Map<string, {canvas: HTMLCanvasElement, side: number, keys: Pen["keys"]}>} */
  #drawn = new Map();
  #scale = 0;

  /** @param {Pen} pen @param {Piece} unit @param {Kind[]} kinds @param {Point} at */
  draw(pen, unit, kinds, at) {
    const { scale } = pen.view;
    if (scale !== this.#scale) [this.#scale, this.#drawn] = [scale, new Map()];
    const name = `${unit.kind} ${unit.owner} ${Boolean(unit.unfinished)}`;
    const sprite = this.#drawn.get(name) ?? this.#make(unit, kinds);
    this.#drawn.set(name, sprite);
    const [x, y] = pen.view.toScreen(at).map((value) => Math.round(value - sprite.side / 2));
    if (x < -sprite.side || y < -sprite.side || x > pen.size[0] || y > pen.size[1]) return;
    pen.context.drawImage(sprite.canvas, x, y, sprite.side, sprite.side);
  }

  /** @param {Pen} pen */
  addKeys(pen) {
    for (const { keys } of this.#drawn.values()) keys.forEach((sample, name) => pen.key(name, sample));
  }

  /** @param {Piece} unit @param {Kind[]} kinds */
  #make({ kind, owner, unfinished }, kinds) {
    const { width = 0, height = 0 } = kinds[kind].footprint.rectangle ?? {};
    const cells = Math.max(width, height, 2.6 * radiusOf(kinds[kind]));
    const side = 2 * Math.ceil((cells * this.#scale + MARGIN_PIXELS) / 2);
    const [canvas, view] = [element("canvas"), new View()];
    Object.assign(view, { scale: this.#scale, origin: [side / 2, side / 2] });
    const pen = new Pen(canvas, [side, side], view);
    const whole = { id: 0, kind, owner, position: [0, 0], hit_points: Infinity, unfinished: Boolean(unfinished) };
    drawUnits(pen, [whole], kinds, []);
    return { canvas, side, keys: pen.keys };
  }
}
