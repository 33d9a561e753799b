// Prints the level or the error for each job on its input, for the Python tests to compare.

import { text } from "node:stream/consumers";
import { readFileSync } from "node:fs";

import { LatchworkError, load } from "latchwork";
import { openPack } from "latchwork/pack";

/** @param {{ path: string, seed: number, stage?: number, files?: string[], isPack?: boolean }} job */
async function levelOf({ path, seed, stage, files, isPack }) {
  if (isPack) return (await openPack(path)).level(seed);
  const given = files && Object.fromEntries(files.map((name) => [name, readFileSync(name)]));
  return (await load(path, { files: given })).generate(seed, { stage });
}

const results = [];
for (const job of JSON.parse(await text(process.stdin))) {
  try {
    results.push(await levelOf(job));
  } catch (error) {
    if (!(error instanceof LatchworkError)) throw error;
    results.push({ error: error.name, message: error.message });
  }
}
console.log(JSON.stringify(results));
