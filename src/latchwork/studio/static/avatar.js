// The player's figure, which glides over the tiles of each move while the camera follows.

import { viewport } from "./viewport.js";
import { prefersReducedMotion } from "./dom.js";
import { PLAY } from "./overlays.js";

const TILES_A_SECOND = 12;
const CLOSE_UP = 26; // Pixels to a tile.

/** The tiles of a jump as a curve: its corners are cut, twice over. */
export function arc(from, tiles) {
  const between = (a, b, share) => a.map((part, axis) => part + (b[axis] - part) * share);
  const cut = (line) => [
    line[0],
    ...line.slice(1).flatMap((to, n) => [between(line[n], to, 0.25), between(line[n], to, 0.75)]),
    line.at(-1),
  ];
  const line = [from, ...tiles];
  const bends = (at, n) =>
    !line[n - 1] || !line[n + 1] || between(line[n - 1], line[n + 1], 0.5).join() !== at.join();
  return cut(cut(line.filter(bends)));
}

export class Avatar {
  at = [0, 0];
  height = 1;
  /** The side of a top-view body's square. */
  size = 1;
  /** 1 to the right, and -1 to the left. */
  facing = 1;
  #ahead = [];
  #time = 0;

  get isMoving() {
    return this.#ahead.length > 0;
  }

  get isFarBehind() {
    return this.#behind > 1;
  }

  /** Stand on a tile at once. */
  put(at, height) {
    [this.at, this.height, this.#ahead] = [[...at], height, []];
    this.#follow();
  }

  walk(tiles, height) {
    if (!tiles.length) return;
    const from = this.#ahead.at(-1) ?? this.at;
    if (!this.isMoving) this.#time = performance.now();
    this.facing = Math.sign(tiles.at(-1)[0] - from[0]) || this.facing;
    if (prefersReducedMotion()) return this.put(tiles.at(-1), height);
    this.#ahead.push(...(tiles.length > 1 ? arc(from, tiles) : tiles));
    this.height = height;
    viewport.repaint();
  }

  /** Come close enough to play. A map that is small enough stays whole. */
  closeUp() {
    viewport.camera.fit();
    if (viewport.camera.scale < CLOSE_UP * 0.7)
      viewport.camera.reveal(this.at[0] + 0.5, this.at[1] + 0.5, CLOSE_UP);
  }

  /** Move on by the time that has passed. The further behind the game, the faster. */
  advance() {
    if (!this.isMoving) return;
    const now = performance.now();
    let stride = ((now - this.#time) / 1000) * TILES_A_SECOND * Math.max(1, this.#behind / 4);
    this.#time = now;
    while (this.isMoving && stride > 0) {
      const [dx, dy] = this.#ahead[0].map((part, axis) => part - this.at[axis]);
      const distance = Math.hypot(dx, dy);
      const share = stride / distance;
      this.at =
        share >= 1 ? [...this.#ahead.shift()] : [this.at[0] + dx * share, this.at[1] + dy * share];
      stride -= distance;
    }
    this.#follow();
    viewport.onMap();
  }

  paint(context) {
    context.save();
    context.translate(this.at[0], this.at[1] - this.height + 1);
    context.scale(this.size, this.size);
    context.beginPath();
    context.roundRect(
      0.08,
      0.08,
      0.84,
      this.height - 0.14,
      this.height > 1 ? [0.42, 0.42, 0.2, 0.2] : 0.42,
    );
    for (const [colour, width] of [
      ["#0b0c14", 0.26],
      ["#fffdf6", 0.15],
    ]) {
      Object.assign(context, { strokeStyle: colour, lineWidth: width });
      context.stroke();
    }
    context.fillStyle = PLAY;
    context.fill();
    context.fillStyle = "#fffdf6";
    for (const eye of [-0.14, 0.14]) {
      context.beginPath();
      context.ellipse(0.5 + eye + 0.08 * this.facing, 0.45, 0.07, 0.11, 0, 0, 2 * Math.PI);
      context.fill();
    }
    context.restore();
  }

  /** The tiles that are still to be shown. */
  get #behind() {
    const line = [this.at, ...this.#ahead];
    return this.#ahead.reduce(
      (sum, [x, y], n) => sum + Math.hypot(x - line[n][0], y - line[n][1]),
      0,
    );
  }

  /** Keep the figure within the middle of the screen, unless the whole map is in sight. */
  #follow() {
    const { camera } = viewport;
    const [x, y] = camera.toScreen(this.at[0] + 0.5, this.at[1] + 0.5);
    const excess = (at, length) => Math.max(0.35 * length, Math.min(0.65 * length, at)) - at;
    if (camera.isUserSet) camera.pan(excess(x, camera.width), excess(y, camera.height));
    viewport.repaint();
  }
}
