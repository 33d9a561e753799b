// Loads each project with Excalibur's strict parser, and prints what it found.
globalThis.window = globalThis.self = globalThis;
globalThis.Image = class {};
const { readFileSync } = require("node:fs");
const { LdtkResource } = require("@excaliburjs/plugin-ldtk");

// Node has no images, so a tileset's is only found and measured.
require("excalibur").ImageSource.prototype.load = async function () {
  const png = readFileSync(this.path);
  const [naturalWidth, naturalHeight] = [png.readUInt32BE(16), png.readUInt32BE(20)];
  return Object.assign(this.data, { naturalWidth, naturalHeight });
};

async function load(path) {
  const fileLoader = async (file) => JSON.parse(readFileSync(file, "utf8"));
  const project = new LdtkResource(path, { headless: true, strict: true, fileLoader });
  try {
    await project.load();
  } catch (error) {
    return { error: String(error) };
  }
  const entities = project.getEntityLayers().flatMap((layer) => layer.ldtkLayer.entityInstances);
  return { levels: project.levels.size, entities: entities.length };
}

Promise.all(process.argv.slice(2).map(load)).then((found) => console.log(JSON.stringify(found)));
