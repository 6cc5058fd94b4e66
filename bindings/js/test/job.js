// A job that the native library and the packages all do: a map with routes and edits, and one side's view of a whole game.

import { HEIGHT, OPEN, WIDTH, Game } from "../example/game.js";
import { observe, play, seat } from "../example/plug.js";
import { RULES } from "../example/rules.js";

/** Rocks and long walls, from a seed. @param {number} side @param {number} seed */
export function rockyMap(side, seed) {
  const below = (/** @type {number} */ limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const values = new Uint8Array(side * side).fill(1);
  for (let rock = 0; rock < (side * side) / 1500; rock++) {
    const [x, y, width, height] = [
      below(side),
      below(side),
      2 + below(rock % 3 ? 8 : 50),
      2 + below(rock % 3 === 1 ? 50 : 8),
    ];
    for (let row = y; row < Math.min(side, y + height); row++)
      values.fill(0, row * side + x, row * side + Math.min(side, x + width));
  }
  return { width: side, height: side, values: [...values] };
}

/** @param {{ width: number, height: number, values: number[] }} map */
export function jobOn(map) {
  const open = map.values.flatMap((isOpen, at) => (isOpen ? [[at % map.width, Math.floor(at / map.width)]] : []));
  const spot = (/** @type {number} */ number) =>
    /** @type {[number, number]} */ (open[(number * 7919 * 104729) % open.length]);
  const [game, sides, observations] = [new Game(), [seat(0, "fieldcraft"), seat(1, "medium")], []];
  while (game.tick < 4000 && game.winner === null) {
    observations.push(observe(game, 0));
    sides.forEach((opponent, player) => play(opponent, game, player));
    game.step();
  }
  const ground = { width: WIDTH, height: HEIGHT, values: [...OPEN].map((isOpen) => (isOpen ? "open" : "wall")) };
  const skills = { finds_paths: true, picks_targets: true, chases: true };
  return {
    map,
    ends: Array.from({ length: 300 }, (_, number) => [spot(2 * number + 1), spot(2 * number + 2)]),
    edits: Array.from({ length: 200 }, (_, number) => ({
      block: { rect: /** @type {[number, number, number, number]} */ ([...spot(number + 1000), 3, 3]) },
    })),
    start: { rules: RULES, player: 0, teams: [0, 1], ground, skills },
    observations,
  };
}
