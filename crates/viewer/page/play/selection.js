// Which of the person's units are selected, and the control groups.

import { radiusOf } from "../draw/units.js";
import { distance, nearest } from "../geometry.js";
import { PERSON } from "./game.js";

const REACH_PIXELS = 6;

export class Selection {
  /** @type {Set<number>} */
  ids = new Set();

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.game = game;
  }

  get units() {
    return [...this.ids].flatMap((id) => this.game.units.get(id) ?? []).filter((unit) => unit.owner === PERSON);
  }

  /** @param {Piece[]} units @param {boolean} [adds] */
  set(units, adds = false) {
    this.ids = new Set([...(adds ? this.ids : []), ...units.map((unit) => unit.id)]);
  }

  /** Anybody's unit, building or deposit at `at`. @param {Point} at @param {number} pixel */
  thingAt(at, pixel) {
    const things = [...this.game.deposits, ...this.game.frame.units.filter((unit) => !unit.absent)];
    const gap = (/** @type {Piece} */ unit) => {
      const kind = this.game.kindOf(unit);
      const [across, down] = at.map((value, axis) => Math.abs(value - unit.position[axis]));
      const away = kind.footprint.rectangle ? Math.max(across, down) : distance(unit.position, at);
      // A unit that stands on a field is picked before the field.
      return Math.max(kind.speed > 0 ? -Infinity : 0, away - radiusOf(kind));
    };
    return nearest(things, gap, REACH_PIXELS * pixel);
  }

  /** Takes what moves between two corners, or else the buildings there. @param {Point[]} corners @param {boolean} adds */
  box([from, to], adds) {
    const isInside = (/** @type {Piece} */ { position }) =>
      position.every((value, axis) => (value - from[axis]) * (value - to[axis]) <= 0);
    const inside = this.game.own.filter(isInside);
    const mobile = inside.filter((unit) => this.game.kindOf(unit).speed > 0);
    this.set(mobile.length > 0 ? mobile : inside, adds);
  }

  /** @param {string} key */
  store(key) {
    const units = [...this.ids];
    this.game.facts.control_groups[key] = units;
    this.game.send({ to: "remember", key: Number(key), units });
  }

  /** Selects a control group, and says whether it was selected already. @param {string} key */
  recall(key) {
    const [before, group] = [String([...this.ids]), this.game.facts.control_groups[key]];
    if (group) this.ids = new Set(group);
    return before === String(group);
  }
}
