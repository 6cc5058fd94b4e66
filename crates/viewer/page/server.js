// Calls to the server, which reach it in the order made.

import { pack, unpack } from "./packet.js";

const MAX_UPLOAD_MIB = 64;
const table = crypto.randomUUID();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {string} name @param {object} [fields] @param {File[]} [files] @returns {Promise<Packet<any>>} */
export function call(name, fields = {}, files = []) {
  const request = pack({ table, call: { name, ...fields } }, files);
  const answer = queue.then(() => send(request));
  queue = answer.catch(() => {});
  return answer;
}

/** @param {Blob} body */
async function send(body) {
  if (body.size > MAX_UPLOAD_MIB << 20) {
    throw new Error(`The page takes files of up to ${MAX_UPLOAD_MIB} MiB. Name a larger one after fieldcraft serve.`);
  }
  const response = await fetch("call", { method: "POST", body: await body.arrayBuffer() }).catch(() => {
    throw new Error("The server does not answer. Is fieldcraft serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  const packet = unpack(await response.arrayBuffer());
  if (packet.body.error) throw new Error(packet.body.error);
  return packet;
}
