// The person's fog, as an image with a pixel or two for each cell, and the border of their ground.

import { edgeOf, packed, paletteImage } from "../draw/land.js";
import { radiusOf } from "../draw/units.js";
import { PERSON } from "./game.js";

export const UNEXPLORED = [46, 49, 58];
export const OUT_OF_SIGHT = `rgba(${UNEXPLORED}, 0.3)`;
const PIXELS_A_CELL = 2;
/** In the `known` plane, a player's ground has his number and this. */
const FIRST_HOLDER = 2;

export class Shroud {
  border = new Path2D();
  /** @type {Uint8Array | undefined} */
  #known;
  #unexplored = new OffscreenCanvas(1, 1);
  #tick = -1;

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.game = game;
    this.image = new OffscreenCanvas(PIXELS_A_CELL * game.land.width, PIXELS_A_CELL * game.land.height);
  }

  /** Catches up with the game. */
  update() {
    const { game } = this;
    if (game.frame.tick === this.#tick) return;
    this.#tick = game.frame.tick;
    if (game.known !== this.#known) {
      this.#known = game.known;
      this.#unexplored = paletteImage(game.known, [packed([...UNEXPLORED, 255])], game.land.width);
      const ours = game.known.map((code) => Number(code === FIRST_HOLDER + PERSON));
      this.border = edgeOf(ours, 1, game.land.width);
    }
    const context = /** @type {OffscreenCanvasRenderingContext2D} */ (this.image.getContext("2d"));
    context.reset();
    context.scale(PIXELS_A_CELL, PIXELS_A_CELL);
    if (!game.rules.fog) return;
    Object.assign(context, { fillStyle: OUT_OF_SIGHT }).fillRect(0, 0, game.land.width, game.land.height);
    Object.assign(context, { fillStyle: "#000", globalCompositeOperation: "destination-out" });
    // Those in a crowd see much the same.
    const spots = new Set();
    for (const unit of game.frame.units.filter((each) => game.isFriend(each) && !each.absent)) {
      const [[x, y], kind] = [unit.position, game.kindOf(unit)];
      if (spots.size === spots.add(`${x >> 1} ${y >> 1} ${kind.sight}`).size) continue;
      context.beginPath();
      context.arc(x + 0.5, y + 0.5, kind.sight + radiusOf(kind), 0, 2 * Math.PI);
      context.fill();
    }
    Object.assign(context, { globalCompositeOperation: "source-over" }).drawImage(this.#unexplored, 0, 0);
  }
}
