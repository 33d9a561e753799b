/// <reference types="vite/client" />
import { load } from "latchwork";

import { draw } from "./draw.js";
import { Play } from "./play.js";
import tower from "./tower.toml?raw";

const [news, held] = document.querySelectorAll("#news, #held");
const pen = /** @type {CanvasRenderingContext2D} */ (
  document.querySelector("canvas")?.getContext("2d")
);

const recipe = await load("tower.toml", { files: { "tower.toml": tower } }).catch((error) => {
  news.textContent = error.message;
  throw error;
});
let play = new Play(
  await recipe.generate(new URLSearchParams(location.search).get("seed") ?? undefined),
);

/** @type {Record<string, () => unknown>} */
const KEYS = {
  ArrowUp: () => play.walk("north"),
  ArrowRight: () => play.walk("east"),
  ArrowDown: () => play.walk("south"),
  ArrowLeft: () => play.walk("west"),
  Space: () => play.pull(),
  Enter: () => play.travel(),
};

function show() {
  draw(pen, play);
  news.textContent = play.news;
  const carried = [...play.held]
    .filter(([, count]) => count)
    .map(([item, count]) => `${item} × ${count}`);
  held.textContent = `Seed ${play.level.seed}. You hold: ${carried.join(", ") || "nothing"}.`;
}

addEventListener("keydown", async (event) => {
  if (event.code === "KeyN") play = new Play(await recipe.generate());
  if (event.code in KEYS && !play.won) {
    event.preventDefault();
    KEYS[event.code]();
  }
  show();
});
show();
