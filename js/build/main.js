// Builds dist/: Pyodide, Python's packages with a snapshot of the interpreter, and the types.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import { ABI, startPython } from "../src/interpreter.js";
import { copyPyodide } from "./pyodide.js";
import { declarations } from "./types.js";

const WHEELS = ["numpy==2.6.0", "msgspec==0.23.0"];
const PLATFORM = [
  "--python-version",
  "3.14",
  "--platform",
  `pyemscripten_${ABI}_wasm32`,
  "--ignore-requires-python",
];
const PYTHON = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const UNUSED = [
  /__pycache__|\/tests\/|\.(pyi|pxd|h|a)$|_tests\.|lapack_lite/,
  /^numpy\/(f2py|fft|polynomial|random|testing)\//,
  /^latchwork\/(__main__\.py|cli\/|studio\/|survey\/)/,
];
const DIGEST = "node_modules/.dist-digest";

process.chdir(path.dirname(import.meta.dirname));
const source = filesIn("../src");
const digest = digestOf([
  ...source,
  ...filesIn("src"),
  ...filesIn("build"),
  ["", fs.readFileSync("package.json")],
]);
if (
  !fs.existsSync("dist") ||
  !fs.existsSync(DIGEST) ||
  fs.readFileSync(DIGEST, "utf8") !== digest
) {
  for (const old of [DIGEST, "dist"]) fs.rmSync(old, { recursive: true, force: true });
  fs.mkdirSync("dist");
  copyPyodide();
  const packages = new Map([
    ...wheels(),
    ...source,
    ["bridge.py", fs.readFileSync("src/bridge.py")],
  ]);
  const definitions = await writeSnapshot(packages);
  writeArchive("dist/packages.bin", packages);
  writeTypes(definitions);
  fs.copyFileSync("../LICENSE", "dist/LICENSE");
  fs.writeFileSync(DIGEST, digest);
}

/**
 * @param {string} folder
 * @returns {[string, Uint8Array][]}
 */
function filesIn(folder) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => !UNUSED.some((pattern) => pattern.test(name)))
    .filter((name) => fs.statSync(path.join(folder, name)).isFile())
    .sort()
    .map((name) => [name, fs.readFileSync(path.join(folder, name))]);
}

/** @param {[string, Uint8Array][]} files */
function digestOf(files) {
  return files
    .reduce((hash, [name, bytes]) => hash.update(name).update(bytes), createHash("sha256"))
    .digest("hex");
}

function wheels() {
  const folder = `node_modules/.wheels/${WHEELS.join("-")}`;
  if (!fs.existsSync(folder)) {
    const options = ["--quiet", "--no-deps", "--no-compile", "--only-binary", ":all:", ...PLATFORM];
    execFileSync(PYTHON, ["-m", "pip", "install", ...options, "--target", folder, ...WHEELS], {
      stdio: "inherit",
    });
  }
  return filesIn(folder).filter(([name]) => !name.startsWith("bin/"));
}

/** @param {import("../src/interpreter.js").Installed} packages */
async function writeSnapshot(packages) {
  const url = (/** @type {string} */ name) => pathToFileURL(`dist/${name}`).href;
  const urls = {
    loader: url("pyodide.mjs"),
    glue: url("pyodide.asm.mjs"),
    wasm: url("pyodide.asm.wasm"),
    stdlib: url("python_stdlib.zip"),
  };
  const python = await startPython(urls, packages);
  const definitions = JSON.parse(python.runPython(fs.readFileSync("build/warm_up.py", "utf8")));
  fs.writeFileSync("dist/snapshot.bin", gzipSync(python.makeMemorySnapshot()));
  return definitions;
}

/**
 * @param {string} file
 * @param {import("../src/interpreter.js").Installed} files
 */
function writeArchive(file, files) {
  const head = Buffer.from(JSON.stringify([...files].map(([name, bytes]) => [name, bytes.length])));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(head.length);
  fs.writeFileSync(file, gzipSync(Buffer.concat([length, head, ...files.values()])));
}

/** @param {Record<string, object>} definitions */
function writeTypes(definitions) {
  fs.writeFileSync("dist/schema.d.ts", declarations(definitions));
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "build"], {
    stdio: "inherit",
  });
  fs.appendFileSync("dist/types/index.d.ts", 'export type * from "#schema";\n');
}
