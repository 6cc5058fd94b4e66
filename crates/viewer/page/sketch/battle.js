// A battle in the arena, stepped by the page at the pace chosen.

import { centroid, distance, nearest } from "../geometry.js";
import { call } from "../server.js";
import { attempt } from "../status.js";
import { removeGroup } from "./sketch.js";

/** Ticks to a frame. */
export const PACES = new Map([
  ["Slow", 1],
  ["Normal", 3],
  ["Fast", 12],
  ["Flat out", 100],
]);
const FRAME_MS = 60;

export class Battle {
  isRunning = false;
  /** @type {Note[]} */
  notes = [];
  /** @type {Resolved | undefined} how the standing orders were understood */
  reading;
  /** The tick at which the standing orders were given. */
  #orderedAt = 0;
  /** @type {Promise<void>} */
  #loop = Promise.resolve();

  /** @param {BattleState} state @param {Orders} orders @param {() => void} onChange */
  constructor(state, orders, onChange) {
    this.state = this.opening = state;
    this.orders = structuredClone(orders);
    /** The units of each group in `orders`. */
    this.members = state.groups;
    this.onChange = onChange;
  }

  /** @param {() => number} pace */
  run(pace) {
    this.isRunning = true;
    this.#loop = attempt(async () => {
      try {
        while (this.isRunning && !this.state.result) {
          const frame = new Promise((resolve) => setTimeout(resolve, FRAME_MS));
          this.state = (await call("advance", { ticks: pace() })).body;
          this.notes.push(...this.state.notes);
          this.onChange();
          await frame;
        }
      } finally {
        this.isRunning = false;
        this.onChange();
      }
    });
  }

  async pause() {
    this.isRunning = false;
    await this.#loop;
  }

  /** Where the living units of each group are. */
  survivors(members = this.members) {
    const positions = new Map(this.state.units.map(({ id, position }) => [id, position]));
    return members.map((ids) => ids.map((id) => positions.get(id)).filter((at) => at !== undefined));
  }

  /** The enemy's survivors, as posts. @returns {Post[]} */
  remainingPosts() {
    const left = this.survivors(this.state.posts).filter((units) => units.length > 0);
    return left.map((units) => ({ at: middleOf(units), units: units.length }));
  }

  /** What is left of the standing orders: the survivors where they now are, the rest of each axis, and hours counted from now. */
  remainingOrders() {
    const [orders, survivors] = [structuredClone(this.orders), this.survivors()];
    const elapsed = this.state.tick - this.#orderedAt;
    for (const [index, group] of [...orders.groups].entries()) {
      if (survivors[index].length === 0) {
        removeGroup(orders, group);
        continue;
      }
      const at = middleOf(survivors[index]);
      const axis = group.axis ?? [];
      const passed = nearest([...axis.keys()], (point) => distance(axis[point], at));
      const hour = (group.in_position_at ?? 0) - elapsed;
      Object.assign(group, {
        at,
        units: survivors[index].length,
        members: this.members[index],
        axis: axis.slice(passed),
        in_position_at: hour > 0 ? hour : undefined,
      });
    }
    return orders;
  }

  /** @param {Orders} orders for the groups of `remainingOrders`, in the same order */
  async giveOrders(orders) {
    await call("give_orders", { orders });
    const survivors = this.survivors();
    this.members = this.members.filter((_, index) => survivors[index].length > 0);
    [this.orders, this.#orderedAt] = [structuredClone(orders), this.state.tick];
  }
}

/** The one of `positions` that is most in their midst. @param {Point[]} positions */
function middleOf(positions) {
  const middle = centroid(positions);
  return nearest(positions, (each) => distance(each, middle)) ?? middle;
}

/** Groups that share an hour wait for the slowest, as they do in the field. @param {Orders} orders @param {Resolved} reading */
export function postponeMissedHours({ groups }, reading) {
  const hours = groups.map((group) => group.in_position_at);
  groups.forEach((group, index) => {
    const team = reading.groups.filter((_, other) => hours[other] === hours[index]);
    if (hours[index] !== undefined) group.in_position_at = Math.ceil(Math.max(...team.map((each) => each.arrive)));
  });
}
