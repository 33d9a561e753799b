// The field for a mask: cells to paint with the mouse, and the same as text for the keyboard.

import { accept, announce, textBox } from "./boxes.js";
import { fill, html } from "./dom.js";

const FREE = ".";
const SHUT = "#";
const MOST_PAINTED = 40; // Cells a side. A larger mask is only text.
const FIRST_SIZE = [7, 7];

/** The rows of a mask's text, without its indent, and all as long as the longest. */
function rowsOf(text) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const indent = Math.min(...lines.filter((l) => l.trim()).map((line) => line.search(/\S/)));
  const rows = lines.map((line) => line.slice(indent).trimEnd());
  const width = Math.max(...rows.map((row) => row.length));
  return width ? rows.map((row) => [...row.padEnd(width, SHUT)]) : [];
}

export function maskField(shape, value, label) {
  const cells = html("div", { class: "cells", "aria-hidden": true });
  const attributes = { "aria-label": label, wrap: "off", placeholder: "not set" };
  const text = textBox(value ?? "", attributes, () => draw() && announce(text), "textarea");
  const start = html("button", { class: "add" }, "Draw a mask");
  let rows, paint;

  function draw() {
    rows = rowsOf(text.defaultValue);
    const width = rows[0]?.length ?? 0;
    start.hidden = width > 0;
    cells.hidden = !width || Math.max(width, rows.length) > MOST_PAINTED;
    cells.style.setProperty("--columns", String(width));
    const cell = (y) => (sign, x) => html("i", { "data-x": x, "data-y": y, "data-sign": sign });
    fill(cells, !cells.hidden && rows.map((row, y) => row.map(cell(y))));
    text.rows = rows.length || 1;
    return true;
  }
  const write = () => accept(text, rows.map((row) => `${row.join("")}\n`).join(""));

  function brush({ clientX, clientY }) {
    const cell = document.elementFromPoint(clientX, clientY);
    if (!(cell instanceof HTMLElement) || cell.parentElement !== cells) return;
    const { x, y, sign } = cell.dataset;
    paint ??= sign === FREE ? SHUT : FREE;
    rows[y][x] = cell.dataset.sign = paint;
    write();
  }
  cells.onpointerdown = (event) => {
    text.blur();
    cells.setPointerCapture(event.pointerId);
    brush(event);
    cells.onpointermove = brush;
  };
  cells.onlostpointercapture = () => {
    cells.onpointermove = paint = null;
    announce(cells);
  };
  start.onclick = () => {
    const [width, height] = shape.size?.() ?? FIRST_SIZE;
    accept(text, `${FREE.repeat(width)}\n`.repeat(height));
    draw();
    text.focus();
    announce(text);
  };
  draw();
  return {
    element: html("div", { class: "wide mask" }, cells, text, start),
    read: () => (text.defaultValue.trim() ? text.defaultValue : undefined),
  };
}
