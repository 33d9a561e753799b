// Draws the floor that the player is on, with the player in the middle.

import { passable } from "latchwork/rules";

const TILE = 24;
/** @type {Record<string, string>} */
const SIGNS = {
  goal: "★",
  item: "◆",
  mob: "♠",
  switch: "¬",
  stairs: "≡",
  pit: "●",
  teleporter: "◎",
};

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {import("./play.js").Play} play
 */
export function draw(pen, { level, player, held, opened, things }) {
  const { width, height } = pen.canvas;
  const floor = level.floors?.find(({ x, width }) => x <= player[0] && player[0] < x + width);
  /** @type {(tile: number[], colour: string, sign?: string) => void} */
  const put = ([x, y], colour, sign) => {
    if (floor && (x < floor.x || x >= floor.x + floor.width)) return;
    const [left, top] = [width / 2 + (x - player[0]) * TILE, height / 2 + (y - player[1]) * TILE];
    pen.fillStyle = colour;
    if (sign) pen.fillText(sign, left, top);
    else pen.fillRect(left - TILE / 2, top - TILE / 2, TILE - 1, TILE - 1);
  };
  pen.clearRect(0, 0, width, height);
  Object.assign(pen, {
    font: `bold ${TILE}px sans-serif`,
    textAlign: "center",
    textBaseline: "middle",
  });

  level.tiles.forEach((row, y) =>
    row.forEach((index, x) => {
      const { colour, solid } = level.terrain[index];
      if (index) put([x, y], colour ?? (solid ? "#6b6480" : "#2c2836"));
    }),
  );
  for (const door of level.doors) {
    const isOpen = passable(level, door, held, { opened: opened.has(door) });
    const isPlain = door.forward === "always" && door.back === "always" && !door.spends;
    for (const tile of isPlain ? [] : door.tiles) put(tile, isOpen ? "#3f7d55" : "#b8453c");
  }
  for (const { kind, from, to, back } of level.portals ?? []) {
    for (const tile of back === "never" ? [from] : [from, to]) put(tile, "#7fc4e8", SIGNS[kind]);
  }
  for (const { kind, x, y } of things) if (SIGNS[kind]) put([x, y], "#f0c24b", SIGNS[kind]);
  put(player, "#ffffff", "@");
}
