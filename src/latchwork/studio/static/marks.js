// Marks on the tiles that a message is about.

import { TRAP } from "./overlays.js";
import { badges, outlinedLine } from "./viewport.js";

/** Each "(x, y)" of some sentences, as a mark. */
export const citedIn = (...sentences) =>
  [...sentences.join(" ").matchAll(/\((\d+), (\d+)\)/g)].map(([text, x, y]) => ({
    at: [Number(x), Number(y)],
    text,
  }));

/** Frame the tile `at` of each mark, and put its `text` under it, if it has one. */
export function paintMarks(context, marks) {
  const frames = new Path2D();
  for (const { at } of marks) frames.rect(at[0], at[1], 1, 1);
  outlinedLine(context, frames, TRAP, 2.5);
  const labels = marks.filter(({ text }) => text);
  badges(
    context,
    labels.map(({ at: [x, y], text }) => ({ at: [x, y + 1], text, colour: TRAP })),
  );
}
