// The overlays of the prover's plays: the one that wins, and the one that gets stuck.

import { counted } from "./dom.js";
import { outlinedLine, route, viewport } from "./viewport.js";

/** Labels that are made again only when the zoom changes. */
function perScale(make) {
  let scale, labels;
  return () => {
    if (scale !== viewport.camera.scale) labels = make(viewport.camera.scale);
    scale = viewport.camera.scale;
    return labels;
  };
}

/** Rising numbers as "1–3, 6". */
function ranges(numbers) {
  const runs = Map.groupBy(numbers, (number, place) => number - place).values();
  const short = (run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run);
  return [...runs].flatMap(short).join(", ");
}

/** The numbers of events whose labels would cover one another share one label. */
function eventLabels(events, scale, colour) {
  const halfWidth = ({ numbers }) => 7 + 3.5 * ranges(numbers).length;
  const overlap = (a, b) =>
    Math.abs(a.at[1] - b.at[1]) * scale <= 20 &&
    Math.abs(a.at[0] - b.at[0]) * scale <= halfWidth(a) + halfWidth(b);
  const groups = [];
  for (const { at, number } of events) {
    let group = { at, numbers: [number] };
    for (let n; (n = groups.findIndex((other) => overlap(other, group))) >= 0; ) {
      const [other] = groups.splice(n, 1);
      group = { at: other.at, numbers: [...other.numbers, ...group.numbers].sort((a, b) => a - b) };
    }
    groups.push(group);
  }
  return groups.map(({ at, numbers }) => ({ at, text: ranges(numbers), colour, raised: true }));
}

/** One of the prover's plays as a line, with a number at each thing that happens. */
export const playOverlay = (name, colour, lacking) => async (sheet) => {
  const steps = (await sheet.more("plays"))[name];
  if (!steps) return { key: lacking };
  const tiles = [[sheet.start.x, sheet.start.y], ...steps.map((step) => step.at)];
  const line = route(tiles, (n) => steps[n - 1]?.is_trip);
  const events = steps
    .filter((step) => step.news && !step.state.won)
    .map(({ at, news }, n) => ({ at, news, number: n + 1 }));
  const end = name === "trap" ? [{ at: tiles.at(-1), text: "stuck", colour }] : [];
  return {
    paint: (context) =>
      outlinedLine(context, line, colour, Math.min(4, 1 + viewport.camera.scale / 4)),
    labels: perScale((scale) => [...eventLabels(events, scale, colour), ...end]),
    facts: (room) => ({
      Events: events
        .filter(({ at }) => sheet.roomAt(...at) === room)
        .map(({ number, news }) => `${number}. ${news.join("; ")}`)
        .join("\n"),
    }),
    key: [
      `${counted(steps.length, "step")}. `,
      events.length > 0 && "Numbers mark what is picked up, opened, entered or flipped.",
    ],
  };
};
