// The canvas that the level, replay and play views share.

import { Camera } from "./camera.js";
import { $ } from "./dom.js";

const canvas = $("map");
const context = canvas.getContext("2d");
let due = false;

export const viewport = {
  /** The view that has the canvas: `paint(context)`, and perhaps `clicked` and `hovered`. */
  view: null,
  camera: new Camera(
    canvas,
    { closest: 96, closestFit: 44, margin: [16, 22] },
    {
      moved: () => viewport.repaint(),
      clicked: (x, y) => viewport.view?.clicked?.(x, y),
      hovered: (x, y, event) => viewport.view?.hovered?.(x, y, event),
    },
  ),

  repaint() {
    if (!due) requestAnimationFrame(paint);
    due = true;
  },

  /** Draw in pixels of the page. */
  onScreen() {
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  },

  /** Draw in tiles, which is how each `paint` begins. */
  onMap() {
    const { x, y, scale } = this.camera;
    this.onScreen();
    context.transform(scale, 0, 0, scale, x, y);
  },
};

function paint() {
  due = false;
  const [width, height] = [viewport.camera.width, viewport.camera.height].map((length) =>
    Math.round(length * devicePixelRatio),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.reset();
  context.lineJoin = context.lineCap = "round";
  viewport.onMap();
  viewport.view?.paint?.(context);
}

/** Stroke a path on the map, `width` pixels wide, with an edge that shows on any ground. */
export function outlinedLine(context, path, colour, width, edge = "#fffdf6") {
  for (const [style, pixels] of [
    [edge, width + 2.5],
    [colour, width],
  ]) {
    context.strokeStyle = style;
    context.lineWidth = pixels / viewport.camera.scale;
    context.stroke(path);
  }
}

/** A path through the middles of tiles. It breaks off before each whose number `isGap`. */
export function route(tiles, isGap = undefined) {
  const path = new Path2D();
  tiles.forEach(([x, y], n) => path[isGap?.(n) ? "moveTo" : "lineTo"](x + 0.5, y + 0.5));
  return path;
}

/** Small labels at spots of the map: `{at, text, colour, raised}`. One that would cover another is left out. */
export function badges(context, labels) {
  const { camera } = viewport;
  const taken = new Set();
  viewport.onScreen();
  context.font = `600 11px ${getComputedStyle(canvas).fontFamily}`;
  context.textAlign = "center";
  context.lineWidth = 1.2;
  context.strokeStyle = "#fffdf6";
  for (const { at, text, colour = "#0b0c14", raised } of labels) {
    const [x, y] = camera.toScreen(at[0] + 0.5, at[1] + 0.5 - (raised ? 22 / camera.scale : 0));
    const cell = `${Math.floor(x / 20)} ${Math.floor(y / 20)}`;
    if (x < 0 || y < 0 || x > camera.width || y > camera.height || taken.has(cell)) continue;
    taken.add(cell);
    const width = Math.max(18, context.measureText(text).width + 10);
    context.beginPath();
    context.roundRect(x - width / 2, y - 9, width, 18, 9);
    context.fillStyle = colour;
    context.fill();
    context.stroke();
    context.fillStyle = "#fffdf6";
    context.fillText(text, x, y + 4);
  }
  viewport.onMap();
}

$("zoom-in").onclick = () => viewport.camera.zoom(1.4);
$("zoom-out").onclick = () => viewport.camera.zoom(1 / 1.4);
$("zoom-fit").onclick = () => viewport.camera.fit();
