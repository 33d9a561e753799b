// Faults and warnings, and the card that shows an error over the last good level.

import { go } from "./address.js";
import { $, fill, glyph, html } from "./dom.js";

const MOST_SHOWN = 50;
const TITLES = {
  bad_input: "Something needs fixing",
  impossible: "No seed can meet this recipe",
  out_of_budget: "This seed gave no level",
  limit: "This is too much for the studio",
  no_answer: "The studio does not answer",
};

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

/** Show a `ServerError`, or with `null` take the card away. */
export function showError(error, isOverALevel = false) {
  $("trouble").hidden = !error;
  document.body.classList.toggle("troubled", Boolean(error));
  if (!error) return;
  const { kind, message, faults } = error;
  fill(
    $("trouble"),
    html("h3", {}, TITLES[kind]),
    faults.length ? html("ul", { class: "faults" }, faultItems(faults)) : html("pre", {}, message),
    kind === "out_of_budget" &&
      html(
        "button",
        { class: "primary", onclick: () => go({ view: "replay" }) },
        "Watch the attempts",
      ),
    isOverALevel && html("p", { class: "quiet" }, "Below is the last good level."),
  );
}
