// Units and reports as numbers, which cross into the module many times faster than JSON does. `src/packed.rs` reads them.
// A list with anything unusual in it is left to JSON, which says what is wrong.

import { demand } from "./convert.js";

/** @import { Observation, Report, Unit } from "./inputs.js" */

const UNIT = 17;
const STATUSES = ["running", "paid", "done"];
const FAILURES = ["no_route", "stuck", "site_blocked", "target_lost", "cannot_pay", "no_room", "not_allowed"];
const FIELDS = new Set([
  ...["id", "kind", "owner", "position", "hit_points", "amount", "cooldown", "unfinished", "absent", "velocity"],
  ...["mode", "carrying", "progress", "captured", "inside"],
]);
const AT_REST = [0, 0];

let numbers = new Float64Array(1024);

const isCount = (/** @type {any} */ value) => typeof value === "number" && value >>> 0 === value;
const isId = (/** @type {any} */ value) => Number.isSafeInteger(value) && value >= 0;
const isIndex = (/** @type {any} */ value) => value === null || isCount(value);
const isPoint = (/** @type {any} */ it) =>
  Array.isArray(it) && it.length === 2 && Number.isFinite(it[0]) && Number.isFinite(it[1]);

/** @param {Unit} unit @param {number} at */
function packUnit(unit, at) {
  if (typeof unit !== "object" || unit === null) return false;
  for (const key in unit) if (!FIELDS.has(key)) return false;
  const { id, kind, owner = null, position, hit_points = 0, amount = 0, cooldown = 0 } = unit;
  const { unfinished = false, absent = false, velocity = AT_REST, mode = null, carrying = null } = unit;
  const { progress = 0, captured = 0, inside = null } = unit;
  const isPlain =
    isId(id) &&
    isCount(kind) &&
    isIndex(owner) &&
    isCount(hit_points) &&
    isCount(amount) &&
    isCount(cooldown) &&
    typeof unfinished === "boolean" &&
    typeof absent === "boolean" &&
    isPoint(velocity) &&
    isIndex(mode) &&
    isIndex(carrying) &&
    Number.isFinite(progress) &&
    Number.isFinite(captured) &&
    (inside === null || isId(inside));
  if (!isPlain || !position || !isPoint(position)) return false;
  numbers[at++] = Number(id);
  numbers[at++] = Number(kind);
  numbers[at++] = owner ?? -1;
  numbers[at++] = position[0];
  numbers[at++] = position[1];
  numbers[at++] = hit_points;
  numbers[at++] = amount;
  numbers[at++] = cooldown;
  numbers[at++] = Number(unfinished);
  numbers[at++] = Number(absent);
  numbers[at++] = velocity[0];
  numbers[at++] = velocity[1];
  numbers[at++] = mode ?? -1;
  numbers[at++] = carrying ?? -1;
  numbers[at++] = progress;
  numbers[at++] = captured;
  numbers[at] = inside ?? -1;
  return true;
}

/** @param {Report} report @param {number} at */
function packReport(report, at) {
  for (const key in report) if (key !== "unit" && key !== "status") return false;
  const status = report?.status;
  const failure = typeof status === "object" ? FAILURES.indexOf(status?.failed) : -1;
  numbers[at + 1] = failure >= 0 ? STATUSES.length + failure : STATUSES.indexOf(/** @type {string} */ (status));
  if (numbers[at + 1] < 0 || !isId(report.unit)) return false;
  numbers[at] = report.unit;
  return true;
}

/** @template T @param {T[]} items @param {number} at @param {number} size @param {(item: T, at: number) => boolean} pack */
function packAll(items, at, size, pack) {
  for (let index = 0; index < items.length; index++) if (!pack(items[index], at + size * index)) return false;
  return true;
}

/** JSON would take these for 0, where a name is misspelt. @param {Unit} unit @param {number} index */
function checkIdentity(unit, index) {
  for (const field of /** @type {const} */ (["id", "kind", "position"]))
    demand(unit?.[field] !== undefined, `units[${index}] has no ${field}`);
}

/** What is left of an observation, the numbers, and how many units they hold. @param {Observation} observation */
export function pack(observation) {
  const { units = [], reports = [], ...rest } = observation;
  const length = Array.isArray(units) && Array.isArray(reports) ? UNIT * units.length + 2 * reports.length : -1;
  if (length > numbers.length) numbers = new Float64Array(2 * length);
  if (length >= 0 && packAll(units, 0, UNIT, packUnit) && packAll(reports, UNIT * units.length, 2, packReport))
    return { rest, numbers: numbers.subarray(0, length), units: units.length };
  if (length >= 0) units.forEach(checkIdentity);
  return { rest: observation, numbers: numbers.subarray(0, 0), units: 0 };
}
