// JSON with named runs of bytes beside it. The layout is in src/packet.rs.

/** The bytes that go before those of `files`. @param {unknown} body @param {File[]} files */
export function pack(body, files) {
  const json = new TextEncoder().encode(JSON.stringify({ body, blobs: files.map((file) => [file.name, file.size]) }));
  const head = new Uint8Array(4 + json.length);
  new DataView(head.buffer).setUint32(0, json.length, true);
  head.set(json, 4);
  return head;
}

/** @param {ArrayBuffer} buffer @returns {Packet<any>} */
export function unpack(buffer) {
  let offset = 4;
  const take = (/** @type {number} */ count) => new Uint8Array(buffer.slice(offset, (offset += count)));
  /** @type {{body: unknown, blobs: [string, number][]}} */
  const { body, blobs } = JSON.parse(new TextDecoder().decode(take(new DataView(buffer).getUint32(0, true))));
  return { body, blobs: Object.fromEntries(blobs.map(([name, count]) => [name, take(count)])) };
}
