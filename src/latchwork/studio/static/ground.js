// A level's ground. It is painted into square chunks, at scales that are powers of two, and a frame
// only copies those: so panning costs the same at ten rooms and at ten thousand.

import { viewport } from "./viewport.js";
import { DETAIL_SCALE, paintIcon, stamp } from "./icons.js";

const CHUNK = 512;
const KEPT_CHUNKS = 96;
const OVERVIEW = 1024;
const MARGIN = 1; // The walls' outline lies just outside the map.
const MILLISECONDS_A_FRAME = 8;

/** The closed loops of a path of "M x y h v … z", each with its box. */
function loopsOf(path) {
  return path
    .split("z")
    .filter(Boolean)
    .map((text) => {
      const [x, y, ...sides] = text.slice(1).split(/[ hv]/).map(Number);
      const at = [x, y];
      const box = [x, y, x, y];
      sides.forEach((length, number) => {
        const axis = number % 2;
        at[axis] += length;
        box[axis] = Math.min(box[axis], at[axis]);
        box[axis + 2] = Math.max(box[axis + 2], at[axis]);
      });
      return { text, box };
    });
}

function pattern(context, icon, scale) {
  const tile = new OffscreenCanvas(scale, scale);
  const pen = tile.getContext("2d");
  pen.lineJoin = pen.lineCap = "round";
  pen.setTransform(scale, 0, 0, scale, scale / 2, scale / 2);
  paintIcon(pen, icon);
  const repeated = context.createPattern(tile, "repeat");
  repeated.setTransform(new DOMMatrix().scale(1 / scale));
  return repeated;
}

export class Ground {
  #chunks = new Map();

  /** `fixtures` are signs that never change, and are painted with the ground. */
  constructor({ ground, width, height }, fixtures) {
    this.layers = ground.map((layer) => ({ ...layer, loops: loopsOf(layer.path) }));
    this.fixtures = fixtures;
    /** @type {[number, number, number, number]} */
    this.box = [-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN];
    const fittingScale = OVERVIEW / Math.max(...this.box);
    this.overviewScale = Math.min(16, 2 ** Math.floor(Math.log2(fittingScale)));
    this.overview = this.#painted(this.box, this.overviewScale);
  }

  paint(context) {
    const scale = 2 ** Math.ceil(Math.log2(viewport.camera.scale * devicePixelRatio));
    if (scale <= this.overviewScale) {
      context.imageSmoothingQuality = "medium";
      context.drawImage(this.overview, ...this.box);
      return;
    }
    const deadline = performance.now() + MILLISECONDS_A_FRAME;
    context.resetTransform();
    for (const box of this.#squaresInSight(CHUNK / scale)) {
      const chunk = this.#chunk(box, scale, performance.now() < deadline);
      const onOverview = box.map(
        (length, n) => (length + (n < 2 ? MARGIN : 0)) * this.overviewScale,
      );
      // Whole pixels, or a seam would show between chunks.
      const [left, top, right, bottom] = [0, box[2]]
        .flatMap((by) => viewport.camera.toScreen(box[0] + by, box[1] + by))
        .map((pixels) => Math.round(pixels * devicePixelRatio));
      const from = chunk ? [chunk] : [this.overview, ...onOverview];
      context.drawImage(...from, left, top, right - left, bottom - top);
      if (!chunk) viewport.repaint();
    }
    viewport.onMap();
  }

  *#squaresInSight(side) {
    const [left, top, right, bottom] = viewport.camera.sight();
    const first = (edge) => Math.max(0, Math.floor((edge + MARGIN) / side)) * side - MARGIN;
    for (let y = first(top); y < Math.min(bottom, this.box[3] - MARGIN); y += side) {
      for (let x = first(left); x < Math.min(right, this.box[2] - MARGIN); x += side)
        yield [x, y, side, side];
    }
  }

  #chunk(box, scale, mayPaint) {
    const key = box.join();
    const chunk = this.#chunks.get(key) ?? (mayPaint && this.#painted(box, scale));
    this.#chunks.delete(key); // A Map keeps its order, so the first key is the least recently used.
    if (chunk) this.#chunks.set(key, chunk);
    if (this.#chunks.size > KEPT_CHUNKS * devicePixelRatio)
      this.#chunks.delete(this.#chunks.keys().next().value);
    return chunk;
  }

  #painted([left, top, width, height], scale) {
    const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
    const context = canvas.getContext("2d");
    const near = (box, by) =>
      box[0] < left + width + by &&
      box[2] > left - by &&
      box[1] < top + height + by &&
      box[3] > top - by;
    context.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
    context.lineJoin = context.lineCap = "round";
    for (const { loops, fill, texture } of this.layers) {
      const shown = loops.filter((loop) => near(loop.box, 0));
      if (!shown.length || (texture && scale < DETAIL_SCALE)) continue;
      context.fillStyle = fill ?? pattern(context, texture, scale);
      context.fill(new Path2D(shown.map((loop) => `${loop.text}z`).join("")));
    }
    for (const { icon, spots, size } of scale < DETAIL_SCALE ? [] : this.fixtures) {
      for (const spot of spots) if (near([...spot, ...spot], 8)) stamp(context, icon, spot, size);
    }
    return canvas.transferToImageBitmap();
  }
}
