// The bar along the top: views, seed, stage, downloads, theme and help.

import { address, go } from "./address.js";
import { ask, ServerError, url } from "./api.js";
import { $, childrenOf, fill, html, keyRows, press } from "./dom.js";
import { causeOf } from "./faults.js";

const FORMATS = {
  json: "Level data",
  tmx: "Tiled map",
  tmj: "Tiled map as JSON",
  ldtk: "LDtk project",
  tscn: "Godot scene",
  png: "Picture",
  svg: "Vector picture",
  txt: "Text map",
  gif: "Replay",
  "plan.json": "Plan data",
  "plan.dot": "Plan for Graphviz",
  "plan.svg": "Plan as a picture",
};
const SHORTCUTS = [
  ["1 2 3 4 5", "Level, gallery, replay, play, kit"],
  ["[ ]", "Previous or next seed"],
  ["N", "Random seed"],
  ["← ↑ ↓ →", "Pan the map, or the plan when it has the focus"],
  ["+ - 0", "Zoom in, zoom out, show all"],
  [", .", "Select the previous or next room"],
  ["O", "Next overlay"],
  ["T", "Tile art or diagram"],
  ["Space", "Run or pause a replay"],
  ["← → Home End", "Step through a replay"],
];

function stepSeed(by) {
  // A seed that is text is stepped by the number at its end.
  const [, stem, digits] = /^-?\d+$/.test(address.seed)
    ? ["", "", address.seed]
    : address.seed.match(/^(.*?)(\d*)$/s);
  go({ seed: stem + (BigInt(digits || 0) + BigInt(by)) });
}

/** Do some work for the menu of downloads. If the server refuses, the menu says why. */
async function inMenu(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    const close = () => $("formats").hidePopover();
    fill(
      $("formats"),
      html("h3", {}, "This cannot be downloaded"),
      causeOf(error),
      html("button", { class: "outlined", onclick: close }, "Close"),
    );
    $("formats").togglePopover(true);
  }
}

async function download(format) {
  const read = async (response) => [
    await response.blob(),
    response.headers.get("Content-Disposition").split('"')[1],
  ];
  const [blob, name] = await ask(url("download", { format }), { read });
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  $("formats").togglePopover(false);
}

async function offerFormats() {
  fill($("formats"), html("p", { class: "quiet" }, "Trying the formats…"));
  const { offered, refused } = await ask(url("formats"));
  const byCause = Map.groupBy(Object.keys(refused), (format) => refused[format]);
  fill(
    $("formats"),
    offered.map((format) =>
      html(
        "button",
        { onclick: () => inMenu(() => download(format)) },
        FORMATS[format] ?? format,
        html("code", { class: "quiet" }, `.${format}`),
      ),
    ),
    [...byCause].map(([cause, formats]) =>
      html("p", { class: "quiet" }, `Not as .${formats.join(", .")}: ${cause}`),
    ),
  );
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const { dataset } = document.documentElement;
  localStorage.theme = dataset.theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
}

export function showAddress(view) {
  if ($("seed").defaultValue !== address.seed)
    $("seed").value = $("seed").defaultValue = address.seed; // Else it may be half typed.
  press($("views"), "view", view);
}

/** Show what is known of the recipe. */
export function showAbout({ name, file, stages }) {
  document.title = `${name} · Latchwork`;
  Object.assign($("name"), { textContent: name, title: file });
  if ($("stage").length !== stages) {
    fill(
      $("stage"),
      Array.from({ length: stages }, (_, n) => html("option", { value: n + 1 }, `Stage ${n + 1}`)),
    );
  }
  Object.assign($("stage"), { value: address.stage, hidden: stages < 2 && address.stage === "1" });
}

export function showConnection(isUp) {
  Object.assign($("live"), {
    textContent: isUp ? "Watching your files" : "Not connected",
    className: isUp ? "" : "bad",
  });
}

/** Act on a key, and say whether it was one of the bar's. */
export function barKey({ key }) {
  const ids = { "[": "seed-back", "]": "seed-on", n: "seed-any", t: "art", "?": "show-help" };
  const button = /^[1-5]$/.test(key) ? childrenOf($("views"))[key - 1] : $(ids[key]);
  if (button?.checkVisibility()) button.click();
  return Boolean(button);
}

for (const button of childrenOf($("views")))
  button.onclick = () => go({ view: button.dataset.view });
$("seed").onchange = () => go({ seed: ($("seed").value = $("seed").value.trim() || "1") });
$("seed-back").onclick = () => stepSeed(-1);
$("seed-on").onclick = () => stepSeed(1);
$("seed-any").onclick = () => go({ seed: String(Math.floor(Math.random() * 1e6)) });
$("stage").onchange = () => go({ stage: $("stage").value });
// The formats depend on the level, so they are asked for when the menu opens.
$("formats").addEventListener("beforetoggle", ({ newState }) => {
  if (newState === "open") inMenu(offerFormats);
});
$("theme").onclick = switchTheme;
$("show-help").onclick = () => $("help").showModal();
$("hide-help").onclick = () => $("help").close();
fill($("help-keys"), keyRows(SHORTCUTS));
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
