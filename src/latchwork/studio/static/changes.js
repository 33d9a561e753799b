// The list of changed settings, and what can be done with them: save, copy, reset and undo.

import { address, go, token } from "./address.js";
import { ask, ServerError, url } from "./api.js";
import { $, fill, glyph, html } from "./dom.js";

const NO_TOKEN = "To save, open the address that the studio printed in its terminal.";
let recipe = null;
let beforeReset = null;
/** The settings that the note above the buttons is about. */
let notedFor = null;

const asText = (settings) => JSON.stringify([...settings]);

export const without = (isDropped) => new Map([...address.settings].filter(([k]) => !isDropped(k)));

function note(text, tone = "good") {
  notedFor = asText(address.settings);
  const parts = text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
  fill($("change-note"), html("span", { class: tone }, parts));
  $("changes").hidden = false;
}

/** Show what is changed. `about` is the server's description of the recipe, if that is new. */
export function showChanges(about = recipe) {
  if (!(recipe = about)) return;
  const { settings, stage } = address;
  if (settings.size) beforeReset = null;
  if (notedFor !== asText(settings)) fill($("change-note"));
  fill($("changed"), [...settings].map(changeItem));
  $("save").textContent = recipe.stages > 1 ? `Save to stage ${stage}` : "Save to recipe";
  $("unsaved").hidden = !settings.size;
  $("undo-reset").hidden = !beforeReset;
  $("changes").hidden = !settings.size && !$("change-note").hasChildNodes();
}

function changeItem([key, value]) {
  const onclick = () => go({ settings: without((each) => each === key) });
  const names = { "aria-label": "Take back", title: `Take back ${key}` };
  const text = value ? `${key} = ${value}` : `${key} is not set`;
  return html(
    "li",
    {},
    html("code", { title: text }, text),
    html("button", { class: "remove", ...names, onclick }, glyph("undo")),
  );
}

/** Some work on the recipe's file, whose failure goes into the note. */
const reporting = (work) => async () => {
  try {
    await work(recipe.file.split(/[\\/]/).pop(), { version: recipe.version });
  } catch (error) {
    if (!(error instanceof ServerError || error instanceof DOMException)) throw error;
    const cause = (error instanceof ServerError && error.faults[0]?.message) || error.message;
    note(cause[0].toUpperCase() + cause.slice(1), "bad");
  }
};

$("save").onclick = reporting(async (name, version) => {
  if (recipe.no_save || !token()) return note(recipe.no_save ?? NO_TOKEN, "warn");
  // A setting of another stage's layout is not saved, so it stays.
  const tables = new Set(recipe.controls.map(({ key }) => key.split(".")[0]));
  const sent = address.settings;
  await ask(url("save", version), { body: "", headers: { Authorization: `Bearer ${token()}` } });
  const isSaved = (key) =>
    tables.has(key.split(".")[0]) && sent.get(key) === address.settings.get(key);
  go({ settings: without(isSaved) });
  return note(`Saved to ${name}.`);
});

$("copy").onclick = reporting(async (name, version) => {
  const text = await ask(url("edited", version), { read: (response) => response.text() });
  await navigator.clipboard.writeText(text);
  note(`Copied the whole recipe, with your changes. Paste it in place of all the text of ${name}.`);
});

$("reset").onclick = ({ detail }) => {
  beforeReset = address.settings;
  go({ settings: new Map() });
  note("The file's values apply again.", "quiet");
  if (!detail) $("undo-reset").focus();
};

$("undo-reset").onclick = ({ detail }) => {
  go({ settings: beforeReset });
  if (!detail) $("reset").focus();
};
