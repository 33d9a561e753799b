// Reads packs of levels that were made beforehand. It needs no Python. See docs/packs.md.

import { decode, gunzip, read, splitHead } from "./bytes.js";
import { BadInput } from "./errors.js";

export { BadInput } from "./errors.js";

/**
 * @import { Level } from "#schema"
 * @import { Bytes } from "./bytes.js"
 */

/**
 * @typedef {object} Pack
 * @property {number[]} seeds The seeds that have a level, in rising order.
 * @property {(seed: number) => Promise<Level>} level
 */

/**
 * A room in one of its transforms, as a compact pack stores it.
 * @typedef {{ room: object, outline?: [number, number][], tiles: number[][] }} Shape
 */

const SIGNATURE = "LWPACK1\n";

/**
 * Open a `.lwpack` file or its bytes, or the `index.json` of a folder pack.
 * @param {string | URL | ArrayBuffer | Uint8Array} source A URL, or in Node a path too.
 * @returns {Promise<Pack>}
 */
export async function openPack(source) {
  const place = typeof source === "string" || source instanceof URL ? String(source) : undefined;
  const name = place ?? "the pack";
  const bytes = place ? await read(place) : new Uint8Array(/** @type {ArrayBuffer} */ (source));
  const signature = decode(bytes.subarray(0, SIGNATURE.length));
  const isFolder = place && signature.trimStart().startsWith("{");
  if (signature !== SIGNATURE && !isFolder) {
    const isLater = signature.startsWith("LWPACK");
    throw new BadInput(
      `${name}: ${isLater ? "its format is of a later release" : "this is not a pack"}`,
    );
  }
  const pack = await unlessDamaged(name, isFolder ? folderPack(bytes, place) : compactPack(bytes));
  return {
    seeds: [...pack.seeds],
    async level(seed) {
      if (!pack.seeds.includes(Number(seed)))
        throw new BadInput(`${name} has no level for seed ${seed}`);
      return unlessDamaged(name, pack.level(Number(seed)));
    },
  };
}

/**
 * @template T
 * @param {string} name
 * @param {Promise<T>} reading
 */
function unlessDamaged(name, reading) {
  return reading.catch((cause) => {
    throw new BadInput(`${name} is damaged or incomplete: ${cause.message}`, { cause });
  });
}

/**
 * @param {Bytes} bytes
 * @param {string} place
 * @returns {Promise<Pack>}
 */
async function folderPack(bytes, place) {
  const index = JSON.parse(decode(bytes));
  if (index.format !== "latchwork-pack" || index.version !== 1)
    throw new Error("it is no index of version 1");
  /** @type {Map<number, string>} */
  const files = new Map(index.levels.map((/** @type {any} */ entry) => [entry.seed, entry.file]));
  const folder = place.replace(/[^/\\]*$/, "");
  return {
    seeds: [...files.keys()],
    level: async (seed) => JSON.parse(decode(await read(folder + files.get(seed)))),
  };
}

/**
 * @param {Bytes} bytes
 * @returns {Promise<Pack>}
 */
async function compactPack(bytes) {
  const [packedHead, body] = splitHead(bytes.subarray(SIGNATURE.length));
  /** @type {{ shapes: Shape[], blocks: { seeds: number[], bytes: number }[] }} */
  const head = JSON.parse(decode(await gunzip(packedHead)));
  /** @type {Map<number, { block: Bytes, line: number }>} */
  const places = new Map();
  let offset = 0;
  for (const { seeds, bytes: size } of head.blocks) {
    const block = body.subarray(offset, offset + size);
    seeds.forEach((seed, line) => places.set(seed, { block, line }));
    offset += size;
  }
  if (offset > body.length) throw new Error("its end is missing");
  return {
    seeds: [...places.keys()],
    async level(seed) {
      const { block, line } = /** @type {{ block: Bytes, line: number }} */ (places.get(seed));
      return expanded(JSON.parse(decode(await gunzip(block)).split("\n")[line]), head.shapes);
    },
  };
}

/**
 * The whole level: each room's shape is stamped, and then the tiles that differ are changed.
 * @param {{ level: any, changes: number[] }} stored
 * @param {Shape[]} shapes
 * @returns {Level}
 */
function expanded({ level, changes }, shapes) {
  const tiles = Array.from({ length: level.height }, () => new Array(level.width).fill(0));
  const rooms = level.rooms.map(
    (/** @type {any} */ { shape, ...room }, /** @type {number} */ id) => {
      if (shape === undefined) return { ...room, id };
      const { room: shared, outline, tiles: rows } = shapes[shape];
      rows.forEach((row, y) =>
        row.forEach((terrain, x) => {
          if (terrain) tiles[room.y + y][room.x + x] = terrain;
        }),
      );
      if (outline) room.outline = outline.map(([x, y]) => [x + room.x, y + room.y]);
      return { ...room, ...structuredClone(shared), id };
    },
  );
  for (let pair = 0, at = 0; pair < changes.length; pair += 2) {
    at += changes[pair];
    tiles[Math.floor(at / level.width)][at % level.width] = changes[pair + 1];
  }
  return { ...level, rooms, tiles };
}
