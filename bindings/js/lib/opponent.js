import * as core from "../dist/core.js";
import { cells, demand, toJson, told, unfreed } from "./convert.js";
import { pack } from "./packed.js";

/** @import { Instruction, Observation, Opening, Orders, Question, Rules, Skills, Unit } from "./inputs.js" */
/** @import { Note, Order, Review } from "./outputs.js" */

/**
 * What the AI knows before the first tick.
 * @typedef {object} Seat
 * @property {Rules} rules
 * @property {number} width
 * @property {number} height
 * @property {ArrayLike<number | boolean>} ground row by row: 0 is wall, 1 open, 2 unknown, and the rules' terrains follow
 * @property {number} [player] the side that it plays; 0 unless it is given
 * @property {number[]} [teams] each player's team; `[0, 1]` unless they are given
 * @property {Skills} [skills] what your engine's units do by themselves
 * @property {Unit[]} [disclosed] what it is told of before the game, though fog may hide it
 * @property {string} [doctrine] such as `"easy"` or `"bold:massing=off"`, or the text of a doctrine file
 */

/** What the AI makes of some rules. `String(review)` is the report. @param {Rules} rules @param {Opening} [opening] @returns {Review} */
export const check = (rules, opening = {}) => told(core.check(toJson(rules), toJson(opening)));

/** The AI on one side of one game. */
export class Opponent {
  /** @type {core.Player | undefined} */
  #handle;

  /** Begins a game, or resumes one from what `save` gave. @param {Seat | Uint8Array | ArrayBuffer} from */
  constructor(from) {
    if (from instanceof Uint8Array || from instanceof ArrayBuffer) {
      this.#handle = core.Player.resume(new Uint8Array(from));
      return;
    }
    const { width, height, ground, doctrine = "fieldcraft", player = 0, teams = [0, 1], ...rest } = { ...from };
    const codes = cells("ground", ground, width, height);
    this.#handle = new core.Player(toJson({ ...rest, player, teams }), String(doctrine), width, height, codes);
  }

  /** The orders that change at this tick. @param {Observation} observation @returns {Order[]} */
  decide(observation) {
    demand(typeof observation === "object" && observation !== null, "an observation must be an object");
    const { rest, numbers, units } = pack(observation);
    const orders = this.#player.decide(toJson(rest), numbers, units);
    return orders ? JSON.parse(orders) : [];
  }

  /** Gives it a goal, reserves units or stock from it, and so on. @param {Instruction} instruction */
  instruct(instruction) {
    this.#player.instruct(toJson(instruction));
  }

  /** Has its army carry out a person's orders. @param {Orders} orders */
  giveOrders(orders) {
    this.#player.give_orders(toJson(orders));
  }

  /** The decisions made since the last call, with their reasons. @returns {Note[]} */
  takeJournal() {
    return JSON.parse(this.#player.take_journal());
  }

  /** Records the game from now on, as this player sees it. */
  record() {
    this.#player.record();
  }

  /** The bytes of a replay file, for `fieldcraft serve` and `explain`. @param {number | null} [winner] a team */
  replay(winner) {
    return /** @type {Uint8Array<ArrayBuffer>} */ (this.#player.replay(toJson(winner)));
  }

  /** What it wanted, planned and changed in the recorded game, and why. @param {Question} [question] */
  explain(question = {}) {
    return this.#player.explain(toJson(question));
  }

  /** Its whole state, with any recording. */
  save() {
    return /** @type {Uint8Array<ArrayBuffer>} */ (this.#player.save());
  }

  /** Gives its memory back now, and not when it is collected. It cannot be used again. */
  free() {
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #player() {
    return unfreed(this.#handle);
  }
}
