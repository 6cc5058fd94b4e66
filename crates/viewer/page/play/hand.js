// What the person's pointer and keys do in a game.

import { centroid, distance, last } from "../geometry.js";
import { redraw } from "../status.js";
import { PERSON } from "./game.js";
import { Selection } from "./selection.js";

const DOUBLE_CLICK_MS = 350;
const DOUBLE_CLICK_CELLS = 30;
const AXIS_STEP_PIXELS = 8;
const MOST_AXIS_POINTS = 2000;

/** What the next press does in place of selecting. @typedef {{name: "move" | "attack"} | {name: "build", kind: number} | {name: "axis", intent: () => object}} Mode */

/** Fires "change" when the selection or the mode does. */
export class Hand extends EventTarget {
  /** @type {Mode | undefined} */
  mode;
  /** @type {Point[]} the corners of a box, or the points of an axis, as it is drawn */
  stroke = [];
  /** @type {{at: Point, time: number, isHostile: boolean} | undefined} the last order, which shows before the server answers */
  flash;
  /** @type {Piece | undefined} somebody else's, that was clicked */
  inspected;
  #lastClick = { id: -1, time: 0 };

  /** @param {import("./game.js").Game} game @param {(at: Point) => void} lookAt */
  constructor(game, lookAt) {
    super();
    this.game = game;
    this.lookAt = lookAt;
    this.selection = new Selection(game);
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
    redraw();
  }

  /** @param {Mode | undefined} mode */
  setMode(mode) {
    [this.mode, this.game.preview, this.stroke] = [mode, undefined, []];
    this.#announce();
  }

  /** @param {Piece[]} units @param {boolean} [looks] whether the view goes to them */
  select(units, looks = false) {
    this.selection.set(units);
    if (looks && units.length > 0) this.lookAt(centroid(units.map((unit) => unit.position)));
    this.inspected = undefined;
    this.setMode(undefined);
  }

  selectIdleWorkers() {
    this.select(this.game.idleWorkers, true);
  }

  selectArmy() {
    const { game } = this;
    this.select(game.own.filter((unit) => game.kindOf(unit).speed > 0 && !game.facts.workers[unit.kind]));
  }

  /** @param {object} request @param {boolean} [queued] @param {number[]} [units] */
  order(request, queued = false, units = [...this.selection.ids]) {
    if (units.length > 0) this.game.send({ to: "units", units, request, queued });
  }

  /** A right click. @param {Point} at @param {number} pixel @param {boolean} queued */
  command(at, pixel, queued) {
    if (this.mode) this.setMode(undefined);
    else this.#point(at, pixel, queued, false);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} queued @param {boolean} fights */
  #point(at, pixel, queued, fights) {
    if (this.selection.units.length === 0) return;
    const target = this.selection.thingAt(at, pixel);
    const isHostile = fights || (target !== undefined && target.owner !== null && !this.game.isFriend(target));
    this.flash = { at: target?.position ?? at, time: performance.now(), isHostile };
    this.order({ do: "point", at, target: target?.id, fights }, queued);
    redraw();
  }

  /** @param {Point} at */
  hover(at) {
    if (this.mode?.name !== "build") return;
    const site = this.#site(this.mode.kind, at);
    if (String(site) === String(this.game.preview?.[1])) return;
    this.game.preview = [this.mode.kind, site];
    this.game.exchange();
    redraw();
  }

  /** The nearest spot at which the sides of a `kind` lie along those of cells. @param {number} kind @param {Point} at */
  #site(kind, at) {
    const { width = 1, height = 1 } = this.game.rules.kinds[kind].footprint.rectangle ?? {};
    return [width, height].map((side, axis) => Math.round(at[axis] - (side - 1) / 2) + (side - 1) / 2);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds @returns {Drag} */
  press(at, pixel, adds) {
    const { mode } = this;
    this.stroke = [at];
    const move = (/** @type {Point} */ to) => {
      if (!mode) this.stroke = [at, to];
      const isFurther = distance(to, last(this.stroke)) >= AXIS_STEP_PIXELS * pixel;
      if (mode?.name === "axis" && isFurther && this.stroke.length < MOST_AXIS_POINTS) this.stroke.push(to);
    };
    const end = () => {
      const stroke = this.stroke.splice(0);
      if (stroke.length === 0) return;
      if (mode) this.#use(mode, stroke, pixel, adds);
      else if (stroke.length > 1) this.selection.box(stroke, adds);
      else this.#click(at, pixel, adds);
      this.#announce();
    };
    return { move, end, cancel: () => (this.stroke = []) };
  }

  /** @param {Mode} mode @param {Point[]} stroke @param {number} pixel @param {boolean} queued */
  #use(mode, stroke, pixel, queued) {
    const at = last(stroke);
    if (mode.name === "build") {
      const site = this.#site(mode.kind, at);
      this.flash = { at: site, time: performance.now(), isHostile: false };
      this.order({ do: "build", kind: mode.kind, site }, queued);
    } else if (mode.name === "axis") {
      const intent = { ...mode.intent(), objective: at, axis: stroke.length > 1 ? stroke : [] };
      this.game.send({ to: "hand", units: [...this.selection.ids], intent });
    } else {
      this.#point(at, pixel, queued, mode.name === "attack");
    }
    if (!queued) this.setMode(undefined);
  }

  /** @param {Point} at @param {number} pixel @param {boolean} adds */
  #click(at, pixel, adds) {
    const [thing, { selection }, time] = [this.selection.thingAt(at, pixel), this, performance.now()];
    const isDouble = thing?.id === this.#lastClick.id && time - this.#lastClick.time < DOUBLE_CLICK_MS;
    [this.#lastClick, this.inspected] = [{ id: thing?.id ?? -1, time }, thing?.owner === PERSON ? undefined : thing];
    const isLike = (/** @type {Piece} */ unit) =>
      unit.kind === thing?.kind && distance(unit.position, at) < DOUBLE_CLICK_CELLS;
    if (thing?.owner !== PERSON) selection.set([], adds);
    else if (isDouble) selection.set(this.game.own.filter(isLike), adds);
    else if (!adds || !selection.ids.delete(thing.id)) selection.set([thing], adds);
  }

  /** Says whether the key meant anything. @param {KeyboardEvent} event */
  key({ code, key, ctrlKey, metaKey, shiftKey }) {
    const digit = code.match(/^Digit([1-9])$/)?.[1];
    if (digit && (ctrlKey || metaKey || shiftKey)) this.selection.store(digit);
    else if (digit) {
      const wasSelected = this.selection.recall(digit);
      this.select(this.selection.units, wasSelected);
    }
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      a: () => this.setMode({ name: "attack" }),
      m: () => this.setMode({ name: "move" }),
      s: () => this.order({ do: "stop" }),
      h: () => this.order({ do: "hold" }),
      l: () => this.game.victim && this.lookAt(this.game.victim.position),
      ".": () => this.selectIdleWorkers(),
      ",": () => this.selectArmy(),
      escape: () => this.setMode(undefined),
    };
    const action = ctrlKey || metaKey ? undefined : actions[key.toLowerCase()];
    action?.();
    return Boolean(digit ?? action);
  }
}
