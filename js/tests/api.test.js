import assert from "node:assert/strict";
import { test } from "node:test";

import { BadInput, check, close, Impossible, LatchworkError, load, OutOfBudget } from "latchwork";

const CELL = "##+##\n#...#\n+...+\n#...#\n##+##";
const GAME = `[grow]\ncore_rooms = 4\n[room.cell]\nmap = '''\n${CELL}\n'''`;
const crypt = await load("crypt");

/** @type {(text: string) => ReturnType<typeof load>} */
const recipeOf = (text) => load("game.toml", { files: { "game.toml": text } });

test("a seed is a number, a BigInt or text, and with none one is drawn", async () => {
  assert.deepEqual(await crypt.generate("7"), await crypt.generate(7));
  assert.equal((await crypt.generate(2n ** 70n)).seed, "1180591620717411303424");
  assert.equal((await crypt.generate("türkis 🗝")).seed, "türkis 🗝");
  for (const seed of [NaN, 1.5, 2 ** 53]) await assert.rejects(crypt.generate(seed), BadInput);
});

test("workers that start from one snapshot draw different seeds, and recipes outlive them", async () => {
  const seeds = new Set();
  for (let start = 0; start < 2; start++) {
    const interrupted = crypt.generate(1);
    close();
    await assert.rejects(interrupted, /closed/);
    seeds.add((await crypt.generate()).seed);
  }
  assert.equal(seeds.size, 2);
});

test("stages and overrides reach the recipe", async () => {
  const files = { "game.toml": `${GAME}\n[[stage]]\n[[stage]]\ngrow.core_rooms = 9` };
  const recipe = await load("game.toml", { files, overrides: { "grow.loot_share": 0 } });
  const rooms = async (options = {}) => (await recipe.generate(1, options)).rooms.length;
  assert.equal(recipe.stages, 2);
  assert.equal((await rooms({ stage: 2 })) - (await rooms()), 5);
  assert.equal((await rooms({ overrides: { "grow.core_rooms": 6 } })) - (await rooms()), 2);
  for (const options of [{ stage: 3 }, { stage: "two" }, { stages: 2 }, { overrides: 5 }, 2]) {
    await assert.rejects(rooms(options), BadInput);
  }
});

test("files are text or bytes, and each recipe sees only its own", async () => {
  const files = {
    "/game/game.toml": '\ufeffinclude = ["../rooms/*.txt"]\r\n[grow]',
    "./rooms/cell.txt": new TextEncoder().encode(`padding${CELL}`).subarray(7),
    "../notes.txt": new ArrayBuffer(1),
  };
  const level = await (await load("/game/game.toml", { files })).generate(1);
  assert.equal(level.rooms[0].template, "cell");
  await assert.rejects(load("game/game.toml", { files: {} }), /no such recipe/);
  await assert.rejects(load("a", { files: { a: "", "a/b": "" } }), /a\/b: files: no file can have/);
});

test("bad input lists its faults, each with its place", async () => {
  const error = await recipeOf(GAME.replace("+...+", "+.§.+")).catch((error) => error);
  assert(error instanceof BadInput && error instanceof LatchworkError);
  const [{ file, room, row, column }] = error.faults;
  assert.deepEqual([file, room, row, column], ["game.toml", "cell", 3, 3]);
});

test("an impossible recipe has a code, and a failed search has causes", async () => {
  const impossible = await (await recipeOf(`${GAME}\nmax = 1`)).generate(1).catch((error) => error);
  assert(impossible instanceof Impossible && impossible.code);
  const failed = await (
    await recipeOf(`require = "rooms > 99"\n${GAME}`)
  )
    .generate(1)
    .catch((error) => error);
  assert(failed instanceof OutOfBudget && failed.causes[0][1] > 0);
});

test("check proves a level again, and does not trust its proof", async () => {
  const level = await crypt.generate(7);
  assert((await check(level)).sound);
  for (const door of level.doors) door.forward = door.back = "never";
  const report = await check(level);
  assert.deepEqual([report.sound, report.finishable], [false, false]);
  await assert.rejects(check({ ...level, tiles: [] }), BadInput);
});

test("check takes a recipe, a file, or a map with a legend", async () => {
  const files = { "game.toml": `${GAME}\n[legend]\n"~" = { terrain = "water", needs = "fins" }` };
  const map = "#####\n#@~G#\n#####";
  assert((await check(crypt)).sound);
  assert((await check("game.toml", { files })).sound);
  assert.match((await check(map, { files, legend: "game.toml" })).cause ?? "", /fins/);
  assert.match(
    (await check(map, { legend: await load("game.toml", { files }) })).cause ?? "",
    /fins/,
  );
});

test("timers run while Python works", async () => {
  let ticks = 0;
  const timer = setInterval(() => ticks++, 1);
  await (await load("temple")).generate(1);
  clearInterval(timer);
  assert(ticks > 3);
});
