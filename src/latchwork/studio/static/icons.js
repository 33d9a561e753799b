// The server's icons, on the canvas and in the page. An icon is a list of figures around (0, 0).

import { viewport } from "./viewport.js";
import { svg } from "./dom.js";

/** In pixels to a tile. Smaller tiles than this show only the landmarks. */
export const DETAIL_SCALE = 5;
const REACH = 1.15; // Of the widest padlock from its middle.

export function paintIcon(context, icon) {
  for (const figure of icon) {
    figure.shape ??= new Path2D(figure.path);
    if (figure.fill) {
      context.fillStyle = figure.fill;
      context.fill(figure.shape);
    }
    if (figure.stroke) {
      context.strokeStyle = figure.stroke;
      context.lineWidth = figure.width;
      context.stroke(figure.shape);
    }
  }
}

/** Paint a sign's icon on one spot, `size` tiles across. */
export function stamp(context, icon, [x, y], size) {
  context.save();
  context.transform(size, 0, 0, size, x + 0.5, y + 0.5);
  paintIcon(context, icon);
  context.restore();
}

/** A sign's icon as pixels, which are kept until the zoom changes. */
function sprite(sign, pixels) {
  if (sign.sprite?.pixels !== pixels) {
    const half = Math.ceil(pixels * REACH);
    const canvas = new OffscreenCanvas(2 * half, 2 * half);
    const pen = canvas.getContext("2d");
    pen.lineJoin = pen.lineCap = "round";
    pen.setTransform(pixels, 0, 0, pixels, half, half);
    paintIcon(pen, sign.icon);
    sign.sprite = { pixels, half, image: canvas.transferToImageBitmap() };
  }
  return sign.sprite;
}

/**
 * Paint the signs that are in sight, except on the spots where one is `gone`.
 * @param {CanvasRenderingContext2D} context
 * @param {any[]} signs
 * @param {(sign: object, spot: number[]) => boolean} [gone]
 */
export function paintSigns(context, signs, gone = () => false) {
  const { camera } = viewport;
  const { scale } = camera;
  const [left, top, right, bottom] = camera.sight(2 * scale + 20);
  context.resetTransform();
  for (const sign of signs) {
    if (!sign.landmark && scale < DETAIL_SCALE) continue;
    // As in the pictures, landmarks outgrow small tiles, but not large ones.
    const size = sign.size * scale;
    const pixels = sign.landmark
      ? Math.max(Math.min(size, Math.max(sign.size * 16, scale * 1.1)), 17)
      : size;
    for (const spot of sign.spots) {
      const [x, y] = spot;
      if (x < left || x > right || y < top || y > bottom || gone(sign, spot)) continue;
      const { image, half } = sprite(sign, pixels * devicePixelRatio);
      const [across, down] = camera
        .toScreen(x + 0.5, y + 0.5)
        .map((at) => Math.round(at * devicePixelRatio) - half);
      context.drawImage(image, across, down);
    }
  }
  viewport.onMap();
}

export const iconFigures = (icon) =>
  icon.map(({ path, fill, stroke, width }) =>
    svg("path", { d: path, fill: fill ?? "none", stroke, "stroke-width": width }),
  );

export const iconElement = (icon, size = 18) =>
  svg(
    "svg",
    { class: "icon", width: size, height: size, viewBox: "-.5 -.5 1 1", "aria-hidden": true },
    iconFigures(icon),
  );
