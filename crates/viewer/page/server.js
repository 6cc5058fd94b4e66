// Calls to the server, which reach it in the order made.

import { pack, unpack } from "./packet.js";

const MAX_UPLOAD_MIB = 64;
const COOKIE = "fieldcraft_tables";
const COOKIE_SECONDS = 400 * 24 * 3600;
const TABLES_REMEMBERED = 32;
/** A reload goes on at the same table. */
const table = (sessionStorage.table ??= crypto.randomUUID());
/** @type {string | undefined} tells what was being served from what a later server may serve */
let served;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** The tables that this browser has worked at, the latest first. Only a cookie is shared by all ports, and a server picks a new one at each start. */
const earlierTables = () => document.cookie.match(`${COOKIE}=([\\w.-]+)`)?.[1].split(".") ?? [];

/** Makes this page's work the one that a new page goes on from. */
export function markAsLatest() {
  const tables = [...new Set([table, ...earlierTables()])].slice(0, TABLES_REMEMBERED);
  document.cookie = `${COOKIE}=${tables.join(".")}; max-age=${COOKIE_SECONDS}; samesite=strict`;
}

/** The first call. @returns {Promise<Choices>} */
export async function start() {
  const { body } = await call("start", { after: earlierTables() });
  served = body.served;
  return body;
}

/** @param {string} name @param {object} [fields] @param {File[]} [files] @returns {Promise<Packet<any>>} */
export function call(name, fields = {}, files = []) {
  const request = pack({ table, served, call: { name, ...fields } }, files);
  const answer = queue.then(() => send(request, files));
  queue = answer.catch(() => {});
  return answer;
}

/** @param {Uint8Array<ArrayBuffer>} head @param {File[]} files */
async function send(head, files) {
  if (files.reduce((size, file) => size + file.size, head.length) > MAX_UPLOAD_MIB << 20) {
    throw new Error(`The page takes files of up to ${MAX_UPLOAD_MIB} MiB. Name a larger one after fieldcraft serve.`);
  }
  // A blob is read by another process, which can take some frames.
  const body = files.length > 0 ? await new Blob([head, ...files]).arrayBuffer() : head;
  const response = await fetch("call", { method: "POST", body }).catch(() => {
    throw new Error("The server does not answer. Is fieldcraft serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  const packet = unpack(await response.arrayBuffer());
  if (packet.body.error) throw new Error(packet.body.error);
  return packet;
}
