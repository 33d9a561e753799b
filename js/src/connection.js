// Starts the worker, and pairs each request with its answer.

import { node } from "./bytes.js";
import { errorFrom } from "./errors.js";

// Bundlers find a package's files by this exact form.
const URLS = {
  loader: new URL("../dist/pyodide.mjs", import.meta.url).href,
  glue: new URL("../dist/pyodide.asm.mjs", import.meta.url).href,
  wasm: new URL("../dist/pyodide.asm.wasm", import.meta.url).href,
  stdlib: new URL("../dist/python_stdlib.zip", import.meta.url).href,
  packages: new URL("../dist/packages.bin", import.meta.url).href,
  snapshot: new URL("../dist/snapshot.bin", import.meta.url).href,
};

export class Connection {
  closed = false;
  #count = 0;
  /** @type {Map<number, { resolve: (reply: string) => void, reject: (error: Error) => void }>} */
  #waiting = new Map();
  /** @type {any} */
  #worker;

  constructor() {
    if (node) {
      const file = node("node:path").join(import.meta.dirname, "worker.js");
      // The program's own options, such as --input-type, may not suit a worker.
      this.#worker = new (node("node:worker_threads").Worker)(file, { execArgv: [] })
        .on("message", (data) => this.#receive(data))
        .on("error", (error) => this.#receive({ crash: error.message }));
    } else {
      this.#worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = (/** @type {MessageEvent} */ event) => this.#receive(event.data);
      this.#worker.onerror = (/** @type {ErrorEvent} */ event) =>
        this.#receive({ crash: event.message ?? "its script could not be loaded" });
    }
  }

  /**
   * @param {object} request The action and its arguments: see bridge.py.
   * @param {Map<string, Uint8Array>} [files]
   * @returns {Promise<any>}
   */
  async ask(request, files) {
    if (this.closed) throw new Error("Latchwork was closed");
    const number = ++this.#count;
    const folder = node ? process.cwd().replaceAll("\\", "/").replace(/^\w:/, "") : "/";
    const message = { urls: URLS, number, request: JSON.stringify(request), files, folder };
    const text = await new Promise((resolve, reject) => {
      this.#worker.postMessage(message);
      this.#waiting.set(number, { resolve, reject });
      this.#worker.ref?.();
    });
    const reply = JSON.parse(text);
    if (reply.error) throw errorFrom(reply);
    return reply.value;
  }

  /** @param {Error} reason The error of every request that still waits. */
  close(reason) {
    this.closed = true;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  /** @param {{ number: number, reply: string } | { crash: string }} data */
  #receive(data) {
    if ("crash" in data) return this.close(new Error(`Latchwork's worker failed: ${data.crash}`));
    this.#waiting.get(data.number)?.resolve(data.reply);
    this.#waiting.delete(data.number);
    // An idle worker must not keep a Node program running.
    if (!this.#waiting.size) this.#worker.unref?.();
  }
}
