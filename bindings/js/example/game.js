// The engine of Ridge. It knows nothing of the AI, and uses fieldcraft only to find its units' ways.

import { analyze } from "fieldcraft";
import { HALL, MINE, RULES, WORKER } from "./rules.js";

/** @import { Kind, Point } from "fieldcraft" */
/** @typedef {{ type: "move", to: Point, fights: boolean } | { type: "guard", at: Point, leash: number } | { type: "mine" | "attack", target: number } | { type: "make", kind: number, at?: Point }} Command */
/** @typedef {{ id: number, kind: number, side: number | null, at: Point, health: number, gold: number, reload: number, command?: Command, worked: number, way: Point[] }} Piece */

export const [WIDTH, HEIGHT] = [64, 40];
const isRidge = (/** @type {number} */ x, /** @type {number} */ y) =>
  Math.abs(x - 31.5) < 3 && Math.abs(Math.abs(y - 19.5) - 11) > 2.5;
export const OPEN = Uint8Array.from({ length: WIDTH * HEIGHT }, (_, at) =>
  Number(!isRidge(at % WIDTH, Math.floor(at / WIDTH))),
);

export const kindOf = (/** @type {{ kind: number }} */ piece) =>
  /** @type {Required<Kind>} */ (/** @type {Kind} */ (RULES.kinds[piece.kind]));
export const distance = (/** @type {Point} */ a, /** @type {Point} */ b) =>
  Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** @param {{ kind: number }} piece */
export function radiusOf(piece) {
  const { footprint } = kindOf(piece);
  return "circle" in footprint ? footprint.circle.radius : footprint.rectangle.width / 2;
}

const gap = (/** @type {Piece} */ a, /** @type {Piece} */ b) => distance(a.at, b.at) - radiusOf(a) - radiusOf(b);

export class Game {
  tick = 0;
  gold = [150, 150];
  /** @type {Map<number, Piece>} */
  pieces = new Map();
  /** The commands that ended in the last tick, and whether each was done. @type {[Piece, boolean][]} */
  ended = [];
  /** @type {[Point, Point][]} */
  shots = [];
  #made = 0;
  #map = analyze({ width: WIDTH, height: HEIGHT, passable: OPEN });

  constructor() {
    for (const side of [0, 1]) {
      const across = (/** @type {number} */ x) => (side ? WIDTH - 1 - x : x);
      this.#spawn(HALL, side, [across(10), 20]);
      for (const y of [17, 19, 21]) this.#spawn(WORKER, side, [across(7), y]);
      for (const y of [15.5, 24.5]) this.#spawn(MINE, null, [across(3.5), y]).gold = 4000;
    }
  }

  /** The last side with a building, once there is only one. */
  get winner() {
    const sides = new Set(
      [...this.pieces.values()].filter((it) => !kindOf(it).speed && it.side !== null).map((it) => it.side),
    );
    return sides.size === 1 ? [...sides][0] : null;
  }

  /** @param {number} id @param {Command} [command] */
  command(id, command) {
    const piece = this.pieces.get(id);
    if (piece?.command?.type === "make" && piece.worked) this.gold[piece.side ?? 0] += kindOf(piece.command).cost[0];
    if (piece) Object.assign(piece, { command, worked: 0, way: [] });
  }

  step() {
    [this.ended, this.shots] = [[], []];
    for (const piece of [...this.pieces.values()]) {
      piece.reload = Math.max(0, piece.reload - 1);
      const isDone = piece.command ? this.#carryOut(piece, piece.command) : void this.#fightNear(piece, piece.at, 6);
      if (isDone === undefined) continue;
      this.ended.push([piece, isDone]);
      Object.assign(piece, { command: undefined, worked: 0, way: [] });
    }
    for (const piece of this.pieces.values()) if (piece.health <= 0) this.pieces.delete(piece.id);
    this.tick++;
  }

  /** @param {number} kind @param {number | null} side @param {Point} at */
  #spawn(kind, side, at) {
    /** @type {Piece} */
    const piece = {
      id: ++this.#made,
      kind,
      side,
      at,
      health: kindOf({ kind }).hit_points,
      gold: 0,
      reload: 0,
      worked: 0,
      way: [],
    };
    this.pieces.set(piece.id, piece);
    return piece;
  }

  /** Whether it is done or has failed, or nothing while it goes on. @param {Piece} piece @param {Command} command */
  #carryOut(piece, command) {
    if (command.type === "make") return this.#make(piece, command.kind, command.at);
    if (command.type === "guard")
      return void (this.#fightNear(piece, command.at, command.leash) || this.#walk(piece, command.at, 1));
    if (command.type === "move")
      return (
        (!(command.fights && this.#fightNear(piece, piece.at, 6)) && this.#walk(piece, command.to, 0.5)) || undefined
      );
    const target = this.pieces.get(command.target);
    if (!target) return true;
    return command.type === "mine"
      ? this.#mine(piece, target)
      : kindOf(piece).weapon
        ? this.#strike(piece, target)
        : false;
  }

  /** Takes a step, unless it is `near` enough already, and says whether it is. @param {Piece} piece @param {Point} to @param {number} near */
  #walk(piece, to, near) {
    if (distance(piece.at, to) <= near) return true;
    const end = piece.way.at(-1);
    if (!end || distance(end, to) > 1)
      piece.way = this.#map.route(piece.at, to, { radius: 0.4, nearest: true })?.points.slice(1) ?? [];
    const [next, { speed }] = [piece.way[0] ?? piece.at, kindOf(piece)];
    const share = Math.min(1, speed / distance(piece.at, next));
    piece.at = [piece.at[0] + (next[0] - piece.at[0]) * share, piece.at[1] + (next[1] - piece.at[1]) * share];
    if (share === 1) piece.way.shift();
    return share === 1 && !piece.way.length && distance(piece.at, to) > 1;
  }

  /** @param {Piece} piece @param {Point} post @param {number} leash */
  #fightNear(piece, post, leash) {
    const { weapon } = kindOf(piece);
    const isFoe = (/** @type {Piece} */ it) =>
      it.side === 1 - (piece.side ?? 0) && distance(it.at, post) <= leash + (weapon?.range ?? 0) + radiusOf(it);
    const [nearest] = weapon
      ? [...this.pieces.values()].filter(isFoe).sort((a, b) => gap(piece, a) - gap(piece, b))
      : [];
    if (nearest) this.#strike(piece, nearest);
    return Boolean(nearest);
  }

  /** @param {Piece} piece @param {Piece} target */
  #strike(piece, target) {
    const { range = 0, cooldown = 0, damage = [0] } = kindOf(piece).weapon ?? {};
    if (gap(piece, target) > range) this.#walk(piece, target.at, 0);
    else if (!piece.reload) {
      [target.health, piece.reload] = [target.health - damage[0], cooldown];
      this.shots.push([piece.at, target.at]);
    }
  }

  /** @param {Piece} piece @param {Piece} mine */
  #mine(piece, mine) {
    const { load = 0, load_time = 0 } = kindOf(piece).gathering ?? {};
    const goal = piece.gold ? [...this.pieces.values()].find((it) => it.kind === HALL && it.side === piece.side) : mine;
    if (!goal || !load) return false;
    if (!this.#walk(piece, goal.at, radiusOf(goal) + 0.8)) return;
    if (piece.gold) [this.gold[piece.side ?? 0], piece.gold] = [this.gold[piece.side ?? 0] + piece.gold, 0];
    else if (++piece.worked >= load_time) [piece.gold, piece.worked, mine.gold] = [load, 0, mine.gold - load];
    if (mine.gold <= 0) this.pieces.delete(mine.id);
  }

  /** @param {Piece} piece @param {number} kind @param {Point} [site] */
  #make(piece, kind, site) {
    const [{ cost, build_time, made_by }, side] = [kindOf({ kind }), piece.side ?? 0];
    if (!made_by?.includes(piece.kind) || (site && this.#map.placeAt(site) === null)) return false;
    if (site && !this.#walk(piece, site, radiusOf({ kind }) + 0.8)) return;
    if (!piece.worked && this.gold[side] < cost[0]) return;
    if (!piece.worked) this.gold[side] -= cost[0];
    if (++piece.worked < build_time) return;
    this.#spawn(kind, side, site ?? [piece.at[0] + (this.#made % 3) - 1, Math.min(piece.at[1] + 2.2, HEIGHT - 1)]);
    return true;
  }
}
