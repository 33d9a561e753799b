// A snapshot fits only one build of Pyodide, so the package carries that build, with a few changes.

import fs from "node:fs";

/** @type {Record<string, [old: string | RegExp, replacement: string][]>} */
const CHANGES = {
  "pyodide.mjs": [
    // Bundlers would look for the source map, and for `ws`, which only sockets need.
    ["//# sourceMappingURL=pyodide.mjs.map", ""],
    ['import("ws")', "null"],
    // If its WebAssembly does not load, Pyodide only warns, and then waits for ever.
    [
      /console.warn\("wasm instantiation failed!"\),console.warn\((\w+)\)/,
      "setTimeout(()=>{throw $1})",
    ],
  ],
  "pyodide.asm.mjs": [
    ['import("ws")', "null"],
    // Only newer engines add this function to the table, which moves all that follow it.
    // Older ones get an equal function here, so that one snapshot fits both.
    [
      "getWasmTrampolineModule()}catch(e){return 0}",
      'getWasmTrampolineModule()}catch{return addFunction((_,f,a,b,c)=>wasmTable.get(f)(a,b,c),"iiiiii")}',
    ],
  ],
};

export function copyPyodide() {
  for (const name of ["pyodide.asm.wasm", "python_stdlib.zip"]) {
    fs.copyFileSync(`node_modules/pyodide/${name}`, `dist/${name}`);
  }
  for (const [name, changes] of Object.entries(CHANGES)) {
    let text = fs.readFileSync(`node_modules/pyodide/${name}`, "utf8");
    for (const [old, replacement] of changes) {
      const changed = text.replace(old, replacement);
      if (changed === text) throw new Error(`${name} no longer holds ${old}`);
      text = changed;
    }
    fs.writeFileSync(`dist/${name}`, text);
  }
}
