// Orders being drawn, with the enemy's posts, the selection and the history of changes.

import { History } from "../history.js";
import { coalesced, messageOf, redraw } from "../status.js";

const NAMES = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot", "Golf", "Hotel"];

/** @typedef {{orders: Orders, posts: Post[], kind?: string, opponent?: string}} Drawing */

/** Fires "edit" when the drawing changes, and "change" when anything does. */
export class Sketch extends EventTarget {
  /** @type {Drawing} */
  drawing = { orders: { version: 1, groups: [] }, posts: [] };
  /** @type {Set<number>} indices of groups */
  selection = new Set();
  /** @type {Resolved | undefined} how the server understands the orders */
  reading;
  /** Why it does not, if it does not. */
  fault = "";
  /** @type {History<Drawing>} */
  history = new History();

  /** @param {(drawing: Drawing) => Promise<Resolved | undefined>} resolve */
  constructor(resolve) {
    super();
    this.resolve = resolve;
  }

  get groups() {
    return this.drawing.orders.groups;
  }

  get selected() {
    return this.groups.filter((_, index) => this.selection.has(index));
  }

  /** @param {Group} group */
  startOf(group) {
    return group.at ?? this.drawing.orders.start ?? [0, 0];
  }

  /** Starts afresh. @param {Drawing} drawing */
  reset(drawing) {
    [this.history, this.selection, this.reading] = [new History(), new Set([0]), undefined];
    this.#show(drawing);
  }

  /** Makes a change that can be undone. @param {(drawing: Drawing) => void} change @param {boolean} [continues] whether it is undone with the last */
  edit(change, continues = false) {
    if (!continues) this.history.remember(this.drawing);
    change(this.drawing);
    this.#show(this.drawing);
  }

  /** @param {(group: Group) => void} change */
  editSelected(change) {
    if (this.selected.length > 0) this.edit(() => this.selected.forEach(change));
  }

  /** @param {Iterable<number>} indices */
  select(indices) {
    this.selection = new Set(indices);
    this.#announce();
  }

  /** @param {number} index @param {boolean} adds whether the others stay selected */
  pick(index, adds) {
    if (!adds) this.selection.clear();
    if (!this.selection.delete(index)) this.selection.add(index);
    this.#announce();
  }

  undo() {
    this.#show(this.history.undo(this.drawing) ?? this.drawing);
  }

  redo() {
    this.#show(this.history.redo(this.drawing) ?? this.drawing);
  }

  /** Whether the user has changed it since it started afresh. */
  get isTouched() {
    return this.history.past.length + this.history.future.length > 0;
  }

  /** @param {Drawing} drawing */
  #show(drawing) {
    this.drawing = drawing;
    this.dispatchEvent(new Event("edit"));
    this.#announce();
    this.reread();
  }

  #announce() {
    this.dispatchEvent(new Event("change"));
    redraw();
  }

  reread = coalesced(async () => {
    try {
      [this.reading, this.fault] = [await this.resolve(this.drawing), ""];
    } catch (error) {
      [this.reading, this.fault] = [undefined, messageOf(error)];
    }
    this.#announce();
  });

  /** Gives half of the first selected group to a new one. */
  split() {
    const [parent] = this.selected;
    const units = Math.floor(parent.units / 2);
    this.selection = new Set([this.groups.length]);
    this.edit(({ orders }) => {
      orders.groups.push({ ...structuredClone(parent), name: unusedName(orders), units });
      parent.units -= units;
    });
  }

  /** @param {Group} group @param {string} name */
  rename(group, name) {
    this.edit(({ orders }) => {
      redirect(orders, group, name);
      group.name = name;
    });
  }

  removeSelected() {
    const doomed = this.selected;
    this.selection = new Set([0]);
    this.edit(({ orders }) => doomed.forEach((group) => removeGroup(orders, group)));
  }
}

/** @param {Orders} orders */
export function unusedName({ groups }) {
  const names = [...NAMES, ...groups.map((_, index) => `Group ${index + NAMES.length + 1}`)];
  return names.find((name) => groups.every((group) => !isSameName(group.name, name))) ?? "";
}

/** @param {string | undefined} one @param {string} other */
export const isSameName = (one, other) => one?.trim().toLowerCase() === other.trim().toLowerCase();

/** @param {Orders} orders @param {Group} group */
export function removeGroup(orders, group) {
  redirect(orders, group, undefined);
  orders.groups = orders.groups.filter((each) => each !== group);
}

/** Points all that names `group` at `name`, or cuts it loose. @param {Orders} orders @param {Group} group @param {string | undefined} name */
function redirect(orders, group, name) {
  for (const other of orders.groups) {
    if (isSameName(other.with, group.name)) other.with = name;
    if (!isSameName(other.supports, group.name)) continue;
    other.supports = name;
    if (!name) other.objective ??= group.objective;
  }
  orders.contingencies = orders.contingencies?.flatMap((each) =>
    !isSameName(each.group, group.name) ? [each] : name ? [{ ...each, group: name }] : [],
  );
}
