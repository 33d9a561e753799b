// Hand-made rooms in, proven levels out. The work is done by Latchwork's Python, in a worker.

import { Connection } from "./connection.js";
import { BadInput } from "./errors.js";

export { BadInput, Impossible, LatchworkError, OutOfBudget } from "./errors.js";

/** @import { Fault, Level } from "#schema" */

/**
 * @typedef {Record<string, string | ArrayBuffer | ArrayBufferView>} Files Text or bytes, by path.
 * @typedef {Record<string, unknown>} Overrides Keys of a recipe, as in `{ "grow.core_rooms": 40 }`.
 * @typedef {{ to?: string | [number, number], opens?: string, toggle?: string }[]} Play
 */

/**
 * What `latchwork check --json` prints, with `sound` and `summary`. An answer is null if it is
 * undecided, or if there was nothing to prove.
 * @typedef {object} Report
 * @property {boolean} sound
 * @property {string} summary
 * @property {"plan" | "level" | "map" | "recipe" | "rooms" | "index"} kind
 * @property {boolean | null} finishable
 * @property {boolean | null} softlock_free
 * @property {(string | [number, number])[] | null} unreachable
 * @property {Play | null} walkthrough A winning play.
 * @property {Play | null} trap A play after which the game cannot be won.
 * @property {string[][]} order The items, in the rounds in which they can be found.
 * @property {string | null} cause
 * @property {Fault[]} faults
 */

/** @type {Connection | undefined} */
let connection;
const connect = () =>
  connection && !connection.closed ? connection : (connection = new Connection());

/** @type {FinalizationRegistry<() => void>} Frees Python's copy of a recipe that is no longer used. */
const unused = new FinalizationRegistry((forget) => forget());

/** @type {WeakMap<object, (python: Connection) => Promise<{ number: number, stages: number }>>} */
const loaders = new WeakMap();

/**
 * A checked recipe.
 * @typedef {object} Recipe
 * @property {number} stages How many stages it has.
 * @property {(seed?: number | bigint | string, options?: { stage?: number, overrides?: Overrides }) => Promise<Level>} generate
 *   The proven level for a seed, which is an integer or any text. With none, one is drawn.
 */

/**
 * Read a recipe: a bundled example's name, or the path of a TOML file among `files`.
 * In Node, a path with no `files` is read from the disk.
 * @param {string} path
 * @param {{ files?: Files, overrides?: Overrides }} [options]
 * @returns {Promise<Recipe>}
 */
export async function load(path, options = {}) {
  const { files, overrides } = known(options, "files", "overrides");
  if (typeof path !== "string") throw new BadInput("load takes a path or an example's name");
  const request = {
    action: "load",
    path: pathIn(files, path),
    overrides: structuredClone(overrides),
  };
  const loadIn = loader(request, encoded(files));
  /** @type {Recipe} */
  const recipe = {
    stages: (await loadIn(connect())).stages,
    async generate(seed, options = {}) {
      const python = connect();
      const wish = { ...known(options, "stage", "overrides"), seed: exactSeed(seed) };
      return python.ask({ action: "generate", recipe: (await loadIn(python)).number, ...wish });
    },
  };
  loaders.set(recipe, loadIn);
  return recipe;
}

/**
 * Prove a level, plan or hand-made map, or lint a recipe and try a few of its seeds. Text is a
 * path, or a map of several lines. A map is read by the legend and movement of `legend`.
 * @param {Level | Recipe | string} thing
 * @param {{ files?: Files, legend?: Recipe | string, budget?: number }} [options]
 * @returns {Promise<Report>}
 */
export async function check(thing, options = {}) {
  const { files, legend, budget } = known(options, "files", "legend", "budget");
  if (budget !== undefined && !(Number.isSafeInteger(budget) && budget > 0)) {
    throw new BadInput(`budget is a whole number above 0, not ${budget}`);
  }
  const python = connect();
  /** @param {unknown} value */
  const named = async (value) =>
    typeof value === "string"
      ? pathIn(files, value)
      : (await loaders.get(Object(value))?.(python))?.number;
  const [subject, rules] = [await named(thing), await named(legend)];
  if (legend && !rules) throw new BadInput("legend is a recipe, or the path of one");
  const key = typeof subject === "string" ? "path" : subject ? "recipe" : "level";
  const request = { [key]: subject ?? JSON.stringify(thing), legend: rules, budget };
  return python.ask({ action: "check", ...request }, encoded(files));
}

/** Stop the worker and free its memory. Calls that still wait fail, and a later call starts it again. */
export function close() {
  connection?.close(new Error("Latchwork was closed"));
}

/**
 * A function that loads a recipe once in each worker, so that the recipe outlives `close`.
 * @param {object} request
 * @param {Map<string, Uint8Array>} [files]
 */
function loader(request, files) {
  /** @type {WeakMap<Connection, Promise<any>>} */
  const loaded = new WeakMap();
  /** @param {Connection} python */
  return (python) => {
    if (!loaded.has(python)) {
      const loading = python.ask(request, files);
      loading.then(
        ({ number }) => unused.register(loaded, forgetter(python, number)),
        () => {},
      );
      loaded.set(python, loading);
    }
    return /** @type {Promise<any>} */ (loaded.get(python));
  };
}

/** @type {(python: Connection, recipe: number) => () => void} */
const forgetter = (python, recipe) => () =>
  python.ask({ action: "forget", recipe }).catch(() => {});

/**
 * @template {object} T
 * @param {T} options
 * @param {string[]} names
 */
function known(options, ...names) {
  const wrong =
    options && typeof options === "object"
      ? Object.keys(options).find((key) => !names.includes(key))
      : String(options);
  if (wrong === undefined) return options;
  throw new BadInput(`"${wrong}" is no option; the options are { ${names.join(", ")} }`);
}

/**
 * JSON would round a large number, and would turn NaN into no seed at all.
 * @param {unknown} seed
 */
function exactSeed(seed) {
  if (typeof seed === "number" && !Number.isSafeInteger(seed)) {
    throw new BadInput(`a seed is text, a BigInt, or a whole number below 2**53, not ${seed}`);
  }
  return typeof seed === "bigint" ? String(seed) : seed;
}

/**
 * All given files lie in one folder, whether or not their paths begin with a slash.
 * @param {Files | undefined} files
 * @param {string} path
 */
function pathIn(files, path) {
  return files && !path.includes("\n") ? path.replaceAll("\\", "/").replace(/^\/+/, "") : path;
}

/** @param {Files} [files] */
function encoded(files) {
  if (!files) return undefined;
  const entries = files instanceof Map ? [...files] : Object.entries(files);
  return new Map(entries.map(([path, content]) => [pathIn(files, path), bytesOf(path, content)]));
}

/**
 * @param {string} path
 * @param {unknown} content
 */
function bytesOf(path, content) {
  if (typeof content === "string") return new TextEncoder().encode(content);
  if (content instanceof ArrayBuffer) return new Uint8Array(content.slice(0));
  if (!ArrayBuffer.isView(content)) throw new BadInput(`files: ${path}: expected text or bytes`);
  return new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice();
}
