// JavaScript's values in the forms that the module takes.

import { FieldcraftError } from "./error.js";

/** @param {boolean} holds @param {string} message @returns {asserts holds} */
export function demand(holds, message) {
  if (!holds) throw new FieldcraftError(message);
}

/** @param {unknown} value @param {string} key @param {number} [index] its place in the list called `key` */
function checkNumber(value, key, index) {
  const isBig = typeof value === "bigint";
  if (!isBig && (typeof value !== "number" || Number.isFinite(value))) return;
  const name = (key || "the value") + (index === undefined ? "" : `[${index}]`);
  throw new FieldcraftError(isBig ? `${name} is a BigInt; give a number` : `${name} is ${value}`);
}

/** JSON would write NaN as null, which means "none", and a typed array as an object. @param {string} key @param {unknown} value */
function plain(key, value) {
  const written = ArrayBuffer.isView(value) ? Array.from(/** @type {Uint8Array} */ (value)) : value;
  checkNumber(written, key);
  if (Array.isArray(written)) written.forEach((item, index) => checkNumber(item, key, index));
  return written;
}

/** @template T @param {T | undefined} handle */
export function unfreed(handle) {
  if (!handle) throw new FieldcraftError("it has been freed");
  return handle;
}

/** @param {unknown} value */
export const toJson = (value) => JSON.stringify(value, plain) ?? "null";

/** Reads a value that comes with its sentences, and has `toString` give those. @param {string} json */
export function told(json) {
  const [value, text] = JSON.parse(json);
  return Object.defineProperty(value, "toString", { value: () => text });
}

/** @param {string} name @param {unknown} value @returns {[number, number]} */
export function point(name, value) {
  const isPoint = Array.isArray(value) && value.length === 2 && value.every((it) => typeof it === "number");
  if (!isPoint) throw new FieldcraftError(`${name} must be [x, y]`);
  return /** @type {[number, number]} */ (value);
}

/** A byte for each cell. @param {string} name @param {ArrayLike<number | boolean> | undefined} values @param {number} width @param {number} height */
export function cells(name, values, width, height) {
  demand(
    [width, height].every((side) => side >>> 0 === side),
    "width and height must be whole numbers",
  );
  demand(
    typeof values === "object" && values?.length === width * height,
    `${name} must have ${width} × ${height} values`,
  );
  if (values instanceof Uint8Array) return values;
  return Uint8Array.from(values, (value, index) => {
    const byte = typeof value === "boolean" ? Number(value) : value;
    if ((byte & 255) !== byte) throw new FieldcraftError(`${name}[${index}] is ${value}, and not from 0 to 255`);
    return byte;
  });
}

/** @param {string} name @param {object} unknown what is left of some options when the known ones are taken */
export function refuseUnknown(name, unknown) {
  for (const key in unknown) throw new FieldcraftError(`${name}: unknown field \`${key}\``);
}
