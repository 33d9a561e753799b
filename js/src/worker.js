// The worker that runs Python: a Web Worker, or a worker thread in Node.

import { decode, gunzip, node, read, splitHead } from "./bytes.js";
import { startPython } from "./interpreter.js";

/** Folders that Python needs for itself, so that the disk's own are not shown in their place. */
const OWN_FOLDERS = ["dev", "given", "lib", "proc"];

/** @type {any} */
const port = node?.("node:worker_threads").parentPort ?? globalThis;
/** @type {ReturnType<typeof start>} */
let started;

port.addEventListener("message", async (/** @type {MessageEvent} */ { data }) => {
  try {
    const answer = await (started ??= start(data.urls));
    port.postMessage({ number: data.number, reply: answer(data) });
  } catch (error) {
    port.postMessage({ crash: String(/** @type {Error} */ (error)?.message ?? error) });
  }
});

/** @param {import("./interpreter.js").PyodideUrls & { packages: string, snapshot: string }} urls */
async function start(urls) {
  const python = await startPython(urls, unpack(urls.packages), read(urls.snapshot).then(gunzip));
  const bridge = python.pyimport("bridge").answer;
  mountDisk(python.FS);
  /** @param {{ number: number, request: string, files?: Map<string, Uint8Array>, folder: string }} data */
  return ({ number, request, files, folder }) => {
    const given = python.toPy(files);
    try {
      return bridge(number, request, given, folder);
    } finally {
      given?.destroy();
    }
  };
}

/** @param {string} url A list of names and sizes, and then each file, all in one gzip. */
async function unpack(url) {
  const [head, body] = splitHead(await gunzip(await read(url)));
  const files = new Map();
  let offset = 0;
  for (const [name, size] of JSON.parse(decode(head))) {
    files.set(name, body.subarray(offset, offset + size));
    offset += size;
  }
  return files;
}

/**
 * In Node, Python sees the disk's folders under their own names.
 * @param {any} FS Emscripten's file system
 */
function mountDisk(FS) {
  if (!node) return;
  const [fs, path] = [node("node:fs"), node("node:path")];
  for (const name of fs.readdirSync("/").filter((name) => !OWN_FOLDERS.includes(name))) {
    const folder = path.resolve("/", name);
    if (!fs.existsSync(folder + path.sep)) continue;
    FS.mkdirTree(`/${name}`);
    FS.mount(FS.filesystems.NODEFS, { root: fs.realpathSync(folder) }, `/${name}`);
  }
}
