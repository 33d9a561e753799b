// Starts Pyodide. Importing numpy and Latchwork takes seconds, so the build does that once and
// saves the interpreter's memory. Every later start restores this snapshot.

export const ABI = "2026_0";
const SITE_PACKAGES = "/lib/site-packages";

/**
 * @typedef {Record<"loader" | "glue" | "wasm" | "stdlib", string>} PyodideUrls
 * @typedef {Map<string, Uint8Array>} Installed Python's packages by path.
 */

/**
 * @param {PyodideUrls} urls
 * @param {Installed | Promise<Installed>} installed
 * @param {Promise<Uint8Array>} [snapshot] With none, Python starts afresh and can make one.
 * @returns {Promise<any>}
 */
export async function startPython(urls, installed, snapshot) {
  const [{ loadPyodide }, { default: createModule }, files, memory] = await Promise.all([
    import(/* @vite-ignore */ /* webpackIgnore: true */ urls.loader),
    import(/* @vite-ignore */ /* webpackIgnore: true */ urls.glue),
    installed,
    snapshot,
  ]);
  const onDisk = urls.wasm.startsWith("file:");
  /** @param {string} url */
  const path = (url) => (onDisk ? process.getBuiltinModule("node:url").fileURLToPath(url) : url);
  return loadPyodide({
    // Pyodide adds a fixed name to this URL, but bundlers rename files. After "#" it is ignored.
    indexURL: onDisk ? path(new URL(".", urls.wasm).href) : `${urls.wasm}#`,
    stdLibURL: path(urls.stdlib),
    lockFileContents: { info: { abi_version: ABI }, packages: {} },
    // These take memory before the extensions do, so they must be the same everywhere.
    env: { LANG: "C.UTF-8", PYTHONPATH: SITE_PACKAGES, PYTHONDONTWRITEBYTECODE: "1" },
    _sysExecutable: "python",
    _makeSnapshot: !memory,
    _loadSnapshot: memory,
    createPyodideModule(/** @type {any} */ module) {
      module.onRuntimeInitialized = () => {
        install(module, files);
        if (memory) module.growMemory(memory.length);
      };
      return createModule(module);
    },
  });
}

/**
 * A snapshot holds the addresses of the compiled extensions. They are linked in a fixed order
 * before Python starts, so those addresses are the same at every start.
 * @param {any} module Emscripten's module
 * @param {Installed} files
 */
function install(module, files) {
  for (const [name, content] of files) {
    const path = `${SITE_PACKAGES}/${name}`;
    module.FS.mkdirTree(module.PATH.dirname(path));
    module.FS.writeFile(path, content, { canOwn: true });
    if (!name.endsWith(".so")) continue;
    module.loadDynamicLibrary(path, { nodelete: true }, {});
    module.FS.truncate(path, 1); // Or `import` would copy it into the memory that is saved.
  }
}
