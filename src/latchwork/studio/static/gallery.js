// The gallery view: many seeds at once, from the current one on.

import { address, go, levelQuery, link, onArrival } from "./address.js";
import { ask, url } from "./api.js";
import { $, counted, fill, html } from "./dom.js";
import { searchCauses } from "./faults.js";

const PAGE = 24;
const BATCH = 4;
let cards = new Map();
let more;
/** The revision of the files and the settings with which the cards were made. */
let madeWith = {};

function card(seed) {
  const open = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go({ seed, view: "level" });
  };
  const element = html(
    "a",
    { class: "card", onclick: open },
    html("div", { class: "picture" }),
    html(
      "div",
      { class: "caption" },
      html(
        "div",
        { class: "row" },
        html("strong", {}, `Seed ${seed}`),
        html("span", { class: "quiet" }),
      ),
    ),
  );
  cards.set(seed, element);
  $("seeds").append(html("li", {}, element));
}

function finish({ seed, picture, error, rooms, width, height, floors, plan }) {
  const element = cards.get(seed);
  element.inert = false;
  element.title = error ?? "";
  fill(
    element.querySelector(".picture"),
    error
      ? html("p", { class: "bad" }, searchCauses(error)[0]?.message ?? error)
      : html("img", { src: picture, alt: "" }),
  );
  const facts = error
    ? []
    : [plan, counted(rooms, "room"), floors && counted(floors, "floor"), `${width} × ${height}`];
  fill(
    element.querySelector(".quiet"),
    error ? "no level" : facts.filter(Boolean).join(" · "),
  );
}

/** Cards that were made from other files or settings cannot be opened until they are made again. */
export function disableOldCards(revision = madeWith.revision) {
  const settings = String(levelQuery({ ...address, seed: "" }));
  if (revision === madeWith.revision && settings === madeWith.settings) return;
  madeWith = { revision, settings };
  for (const element of cards.values()) element.inert = true;
}

async function paintCards(seeds, signal) {
  for (const seed of seeds) {
    cards.get(seed).href = link({ seed, view: "level" });
    cards.get(seed).ariaCurrent = seed === address.seed;
  }
  for (let n = 0; n < seeds.length; n += BATCH) {
    (await ask(url("gallery", { seeds: seeds.slice(n, n + BATCH) }), { signal })).forEach(finish);
  }
}

function addPage(first) {
  const seeds = Array.from({ length: PAGE }, (_, n) => String(first + BigInt(n)));
  seeds.forEach(card);
  return seeds;
}

export const galleryView = {
  needsNoLevel: true,

  async show({ attempt }, signal) {
    more = () => attempt(() => paintCards(addPage(BigInt([...cards.keys()].at(-1)) + 1n), signal));
    // The cards stay while the current seed is among them, so that a look at one loses nothing.
    if (!cards.has(address.seed)) {
      cards = new Map();
      fill($("seeds"));
      addPage(/^-?\d{1,15}$/.test(address.seed) ? BigInt(address.seed) : 1n);
    }
    await paintCards([...cards.keys()], signal);
  },
};

onArrival(() => disableOldCards());
$("more").onclick = () => more();
