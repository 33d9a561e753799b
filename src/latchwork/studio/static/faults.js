// Faults and warnings, and the card that shows an error over the last good level.

import { address, go, onArrival } from "./address.js";
import { ask, url } from "./api.js";
import { $, fill, glyph, html } from "./dom.js";

const MOST_SHOWN = 50;
const OTHER_SEEDS = 5;
const TITLES = {
  bad_input: "Something needs fixing",
  impossible: "No seed can meet this recipe",
  out_of_budget: "This seed gave no level",
  limit: "This is too much for the studio",
  no_answer: "The studio does not answer",
};

export const retitleError = (title) => $("trouble").querySelector("h3")?.replaceChildren(title);

/** The last two parts of a path identify a file, and the rest is in the tooltip. */
export const shortPath = (file, line) =>
  file.split(/[\\/]/).slice(-2).join("/") + (line ? `:${line}` : "");

export function faultItem(
  { message, warning, file, line, key, row, column, drawing },
  brief = false,
) {
  const tone = warning ? "warn" : "bad";
  const spot = row && `row ${row}, column ${column}`;
  const where = (brief ? [spot] : [file && shortPath(file, line), key, spot])
    .filter(Boolean)
    .join(" · ");
  return html(
    "li",
    {},
    html("p", {}, glyph(tone, tone), message[0].toUpperCase() + message.slice(1)),
    where && html("code", { title: file }, where),
    drawing && !brief && html("pre", {}, drawing),
  );
}

export const faultItems = (faults) => [
  faults.slice(0, MOST_SHOWN).map((fault) => faultItem(fault)),
  faults.length > MOST_SHOWN &&
    html("li", { class: "quiet" }, `and ${faults.length - MOST_SHOWN} more`),
];

/** The lines of a failed search that read "24 × a cause", as faults. */
const searchCauses = (message) =>
  [...message.matchAll(/^ +[\d,]+ × (.+)/gm)].map(([, cause]) => ({ message: cause }));

export function causeOf({ message, faults }) {
  const causes = faults.length ? faults : searchCauses(message);
  if (!causes.length) return html("pre", {}, message);
  const detail = !faults.length && message.replace(/^.*\n( +[\d,]+ × .+\n?)+/, "");
  return [html("ul", { class: "faults" }, faultItems(causes)), detail && html("pre", {}, detail)];
}

let trial = new AbortController();
onArrival(() => trial.abort());

/** Try other seeds one by one, and say in `element` whether the seed or the recipe is to blame. */
async function tryOtherSeeds(element, signal) {
  const first = Array.from({ length: OTHER_SEEDS + 1 }, (_, n) => String(n + 1));
  const others = first.filter((seed) => seed !== address.seed).slice(0, OTHER_SEEDS);
  const good = [];
  const offer = (seed) =>
    html("button", { class: "outlined", onclick: () => go({ seed }) }, `Seed ${seed}`);
  for (const [tried, seed] of others.entries()) {
    fill(element, `Trying other seeds (${tried + 1} of ${OTHER_SEEDS})…`, good.map(offer));
    const [card] = await ask(url("gallery", { seeds: seed }), { signal });
    if (!card.error) good.push(seed);
  }
  const failed = OTHER_SEEDS - good.length;
  const verdict = good.length
    ? `Of ${OTHER_SEEDS} other seeds, ${failed || "none"} ${failed > 1 ? "fail" : "fails"}.`
    : `All ${OTHER_SEEDS} other seeds that were tried fail too, so change the recipe.`;
  fill(element, html("strong", {}, verdict), good.map(offer));
}

function otherSeeds() {
  const element = html("p", { class: "row" });
  tryOtherSeeds(element, (trial = new AbortController()).signal).catch(() => element.remove());
  return element;
}

/** Show a `ServerError`, or with `null` take the card away. */
export function showError(error, isOverALevel = false) {
  trial.abort();
  $("trouble").hidden = !error;
  $("gallery").inert = Boolean(error); // Its cards are of the levels before the fault.
  document.body.classList.toggle("troubled", Boolean(error));
  if (!error) return;
  const { kind } = error;
  fill(
    $("trouble"),
    html("h3", {}, TITLES[kind]),
    kind === "out_of_budget" && otherSeeds(),
    causeOf(error),
    kind === "out_of_budget" &&
      html(
        "button",
        { class: "primary", onclick: () => go({ view: "replay" }) },
        "Watch the attempts",
      ),
    isOverALevel && html("p", { class: "quiet" }, "Below is the last good level."),
  );
}
