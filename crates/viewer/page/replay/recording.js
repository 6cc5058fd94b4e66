// Reads any tick of a replay by binary search, with no simulation and no playing from the start.

import { between } from "../geometry.js";

const STEPS_PER_CELL = 64;

/** How many of `items`, which are in order of tick, come at or before `tick`. @template Item @param {Item[]} items @param {number} tick @param {(item: Item) => number} tickOf */
export function countUpTo(items, tick, tickOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (tickOf(items[middle]) <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template Value @param {Track<Value>} track @param {number} tick @returns {Value | undefined} */
export const valueAt = (track, tick) => track[countUpTo(track, tick, (change) => change[0]) - 1]?.[1];

/** What `life` is at `tick`, and whose. @param {Life} life @param {number} tick */
export function identityAt(life, tick) {
  const [kind, owner] = (life.becomes && valueAt(life.becomes, tick)) ?? [life.kind, life.owner];
  return { kind, owner };
}

/** @param {Life} life @param {number} tick */
export function positionAt({ path }, tick) {
  const index = countUpTo(path, tick, (key) => key[0]);
  const from = path[index - 1] ?? path[0] ?? [0, 0, 0];
  const to = path[index] ?? from;
  const key = between(from, to, to[0] > from[0] ? (tick - from[0]) / (to[0] - from[0]) : 0);
  return [key[1] / STEPS_PER_CELL, key[2] / STEPS_PER_CELL];
}

/** Whether `viewer` may know the mind of `owner`. Without a viewer, all is known. @param {Replay} replay @param {number | null} owner @param {number} [viewer] */
export const isOpenTo = ({ sides }, owner, viewer) =>
  viewer === undefined || (owner !== null && sides[owner].team === sides[viewer].team);

/** @param {Replay} replay @param {Life} life @param {number} tick @param {number} [viewer] */
export function isSeen({ sides }, life, tick, viewer) {
  const mask = viewer !== undefined && sides[viewer].fogged ? 1 << viewer : 0;
  const isOnMap = valueAt(life.exists, tick) && !valueAt(life.absent, tick);
  return isOnMap && (!mask || (valueAt(life.seen_by, tick) ?? 0) & mask);
}

/** The units on the map at `tick`: all, or those that `viewer` saw. @param {Replay} replay @param {number} tick @param {number} [viewer] @returns {Unit[]} */
export function unitsAt(replay, tick, viewer) {
  return replay.units
    .filter((life) => isSeen(replay, life, tick, viewer))
    .map((life) => ({
      id: life.id,
      ...identityAt(life, tick),
      position: positionAt(life, tick),
      hit_points: valueAt(life.hit_points, tick) ?? 0,
      unfinished: valueAt(life.unfinished, tick),
    }));
}

/** The shots of `units` in the last `span` ticks, each from shooter to impact. @param {Replay} replay @param {Unit[]} units @param {number} tick @param {number} span */
export function shotsAt({ shots }, units, tick, span) {
  const positions = new Map(units.map((unit) => [unit.id, unit.position]));
  const [start, end] = [tick - span, tick].map((limit) => countUpTo(shots, limit, (shot) => shot[0]));
  return shots.slice(start, end).flatMap(([, shooter, impact]) => {
    const from = positions.get(shooter);
    return from ? [[from, impact]] : [];
  });
}

/** @param {Note[]} journal @param {number} tick */
export const notesUpTo = (journal, tick) =>
  journal.slice(
    0,
    countUpTo(journal, tick, (note) => note.tick),
  );
