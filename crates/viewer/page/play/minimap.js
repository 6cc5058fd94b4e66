// The whole map in small. A press looks there, and a right click orders there.

import { element } from "../dom.js";
import { ENEMY, sideColour } from "../draw/palette.js";
import { depositColour } from "../draw/units.js";
import { clamp } from "../geometry.js";

const SIDE = 168;
const ALARM_PIXELS = 9;

export class Minimap {
  element = element("canvas", { className: "minimap", role: "img", ariaLabel: "Minimap" });
  #drawn = "";

  /** @param {import("./scene.js").Scene} scene */
  constructor(scene) {
    const [{ hand }, { width, height }] = [scene, scene.game.land];
    this.scene = scene;
    this.scale = SIDE / Math.max(width, height);
    Object.assign(this.element, { width: Math.round(width * this.scale), height: Math.round(height * this.scale) });
    const cellAt = (/** @type {MouseEvent} */ { offsetX, offsetY }) => [
      clamp(offsetX / this.scale, 0, width - 1),
      clamp(offsetY / this.scale, 0, height - 1),
    ];
    this.element.onpointerdown = this.element.onpointermove = (event) =>
      event.buttons === 1 && hand.lookAt(cellAt(event));
    this.element.oncontextmenu = (event) => (event.preventDefault(), hand.command(cellAt(event), 0, event.shiftKey));
  }

  /** @param {Pen} pen the board's, whose view is outlined */
  draw({ view, size }) {
    const { game, shroud } = this.scene;
    const [from, to] = [view.toMap([0, 0]), view.toMap(size)];
    const inputs = String([game.frame.tick, from, to]);
    if (inputs === this.#drawn) return;
    this.#drawn = inputs;
    const context = /** @type {CanvasRenderingContext2D} */ (this.element.getContext("2d"));
    /** @type {(unit: Piece, colour: string, pixels: number) => void} */
    const dot = ({ position: [x, y] }, colour, pixels) =>
      Object.assign(context, { fillStyle: colour }).fillRect(
        Math.round(x * this.scale - pixels / 2),
        Math.round(y * this.scale - pixels / 2),
        pixels,
        pixels,
      );
    context.drawImage(game.land.colours, 0, 0, this.element.width, this.element.height);
    for (const deposit of game.deposits) dot(deposit, depositColour(game.kindOf(deposit), game.rules.kinds), 1);
    context.drawImage(shroud.image, 0, 0, this.element.width, this.element.height);
    for (const unit of game.frame.units) {
      if (unit.owner !== null && !unit.absent) dot(unit, sideColour(unit.owner), game.kindOf(unit).speed > 0 ? 2 : 4);
    }
    if (game.victim) {
      const [x, y] = game.victim.position.map((cells) => cells * this.scale);
      const ring = new Path2D();
      ring.arc(x, y, ALARM_PIXELS, 0, 2 * Math.PI);
      Object.assign(context, { strokeStyle: ENEMY, lineWidth: 3 }).stroke(ring);
    }
    const [x, y, right, bottom] = [...from, ...to].map((cells) => cells * this.scale);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: 1 }).strokeRect(x, y, right - x, bottom - y);
  }
}
