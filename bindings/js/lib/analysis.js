import { Field } from "../dist/core.js";
import { cells, demand, point, refuseUnknown, toJson, told, unfreed } from "./convert.js";

/** @import { Edit, Enemy } from "./inputs.js" */
/** @import { Brief, Changes, Chokepoint, Place, Point } from "./outputs.js" */

/**
 * A map, row by row from the top. x runs right and y down, and whole coordinates are cell centres.
 * @typedef {object} Ground
 * @property {number} width
 * @property {number} height
 * @property {ArrayLike<number | boolean>} passable 0 for a wall; with `kinds`, an index into those
 * @property {string[]} [kinds] kinds of terrain, such as `["wall", "ground", "forest"]`
 * @property {string} [profile] who moves, such as `"wheeled"`
 * @property {number} [scale] the clearance of typical ground, in cells
 */

/**
 * A unit walks straight from each point to the next.
 * @typedef {{ points: Point[], length: number, reaches_goal: boolean }} Route
 */

const ends = new Float64Array(5);

/** Finds the places and chokepoints of a map. @param {Ground} ground */
export const analyze = (ground) => new Analysis(ground);

/** A map with its places, routes and known enemies, kept in step through edits. */
export class Analysis {
  /** @type {Field | undefined} */
  #handle;
  /** @type {{ places?: Place[], chokepoints?: Chokepoint[] }} */
  #lists = {};

  /** @param {Ground} ground */
  constructor(ground) {
    const { width, height, passable, ...options } = { ...ground };
    this.#handle = new Field(width, height, cells("passable", passable, width, height), toJson(options));
    /** @readonly */
    this.width = width;
    /** @readonly */
    this.height = height;
  }

  /** The regions and corridors, in order of id. @returns {Place[]} */
  get places() {
    return (this.#lists.places ??= JSON.parse(this.#field.places()));
  }

  /** In order of id. @returns {Chokepoint[]} */
  get chokepoints() {
    return (this.#lists.chokepoints ??= JSON.parse(this.#field.chokepoints()));
  }

  /** The number of connected pieces of passable ground. */
  get components() {
    return this.#field.components();
  }

  /** The id of the place there, or null in a wall. @param {Point} at */
  placeAt(at) {
    demand(point("at", at).every(Number.isFinite), "at must be finite");
    return this.#field.place_at(...at) ?? null;
  }

  /** Changes the map, as in `edit({ block: { rect: [30, 8, 1, 3] } })`. @param {Edit} edit @returns {Changes} */
  edit(edit) {
    const changes = this.#field.edit(toJson(edit));
    this.#lists = {};
    return JSON.parse(changes);
  }

  /** Replaces the enemies that routes and briefings know of. @param {Enemy[]} enemies */
  setEnemies(enemies) {
    this.#field.set_enemies(toJson(enemies));
  }

  /**
   * The quickest route, or null if there is none. With `nearest`, it gets as near as it can to a blocked goal.
   * @param {Point} from @param {Point} to
   * @param {{ radius?: number, nearest?: boolean, personality?: "direct" | "cautious" | "scout" }} [options]
   * @returns {Route | null}
   */
  route(from, to, options = {}) {
    const { radius = 0, nearest = false, personality, ...unknown } = { ...options };
    refuseUnknown("route", unknown);
    demand(typeof radius === "number" && typeof nearest === "boolean", "radius is a number, and nearest true or false");
    ends.set(point("from", from));
    ends.set(point("to", to), 2);
    ends[4] = radius;
    const numbers = this.#field.route(ends, nearest, personality === undefined ? undefined : String(personality));
    if (!numbers) return null;
    /** @type {Point[]} */
    const points = [];
    for (let at = 2; at < numbers.length; at += 2) points.push([numbers[at], numbers[at + 1]]);
    return { points, length: numbers[0], reaches_goal: numbers[1] === 1 };
  }

  /**
   * Avenues, key terrain, ambushes and a timed plan for an attack. `String(brief)` tells it in sentences.
   * @param {Point} from @param {Point} to
   * @param {{ units?: number, speed?: number, spacing?: number, range?: number }} [force]
   * @returns {Brief}
   */
  brief(from, to, force) {
    return told(this.#field.brief(toJson({ ...force, from, to })));
  }

  /** Gives its memory back now, and not when it is collected. It cannot be used again. */
  free() {
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #field() {
    return unfreed(this.#handle);
  }
}
