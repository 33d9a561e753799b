// Reading bytes, in the same way in Node and in a browser.

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * Gives Node's own modules. They are not imported, so that no bundler looks for them.
 * @type {typeof process.getBuiltinModule | undefined}
 */
export const node = globalThis.process?.getBuiltinModule;

/**
 * A file's bytes, from a server or from Node's disk.
 * @param {string | URL} place
 * @returns {Promise<Bytes>}
 */
export async function read(place) {
  if (node && !/^(https?|blob|data):/.test(String(place))) {
    const file = String(place).startsWith("file:") ? new URL(place) : place;
    return new Uint8Array(await node("node:fs/promises").readFile(file));
  }
  const response = await fetch(place);
  if (!response.ok) throw new Error(`${place}: the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/**
 * @param {Bytes} bytes
 * @returns {Promise<Bytes>}
 */
export async function gunzip(bytes) {
  // Node's streams are several times slower than its zlib.
  if (node)
    return /** @type {Bytes} */ (node("node:zlib").gunzipSync(bytes, { chunkSize: 1 << 20 }));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * The head, whose length is in the first four bytes, and what follows it.
 * @param {Bytes} bytes
 * @returns {[Bytes, Bytes]}
 */
export function splitHead(bytes) {
  const end = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

/** @param {Bytes} bytes */
export const decode = (bytes) => new TextDecoder().decode(bytes);
