// The recipe's settings as controls. A change goes into the URL, until it is saved.

import { address, go, levelQuery } from "./address.js";
import { ask, url } from "./api.js";
import { toml, Typed } from "./boxes.js";
import { showChanges, without } from "./changes.js";
import { $, fill, glyph, html } from "./dom.js";
import { keepingDraft } from "./drafts.js";
import { retitleError } from "./faults.js";
import { field, isEmpty, spoken, tooltip } from "./fields.js";

const MOST_TRIALS = 4; // Changes that are taken back in turn, to find the one that gives no level.
/** @type {Map<string, Control>} */
let controls = new Map();
const sections = new Map();
let shownStage;
let blamed = null;

const isWithin = (key, outer) => key === outer || [".", "["].some((c) => key.startsWith(outer + c));

class Control {
  constructor({ key, shape }) {
    this.key = key;
    this.shape = { ...shape, hasSlider: true, size: () => controls.get("grid.size")?.field.read() };
    this.name = spoken(key.split(".").pop());
    this.message = html("p", { class: "bad", id: `fault-${key}` });
    this.element = html("div", { class: "control", id: `control-${key}`, title: tooltip(shape) });
    this.element.addEventListener("edited", () => this.change());
  }

  /** The TOML of the value that applies when the key has this one. */
  meaning(value) {
    const unset = this.shape.default ?? (this.shape.kind === "switch" ? false : null);
    return toml(isEmpty(value ?? undefined) ? unset : value);
  }

  /** The field is drawn again only for a value that it does not hold, so that no work is lost. */
  show({ written, value, unread }) {
    const shown = unread ? new Typed(unread) : value;
    this.written = written;
    if (this.field && this.shown === this.meaning(shown)) return;
    this.shown = this.meaning(shown);
    this.field = field(this.shape, shown, this.name);
    const label = html("span", { class: "label" }, this.name);
    label.onclick = () => this.element.querySelector("input, select, textarea")?.focus();
    fill(this.element, this.key.includes(".") && label, this.field.element, this.message);
  }

  change() {
    const value = this.field.read();
    if (this.shown === this.meaning(value)) return;
    this.shown = this.meaning(value);
    const settings = without((key) => isWithin(key, this.key));
    if (this.shown !== this.meaning(this.written))
      settings.set(this.key, isEmpty(value) ? "" : toml(value));
    go({ settings });
  }

  /** Mark the part that a key such as `grow.paths[1].role` names, and say what is wrong. */
  mark(key, message) {
    let part = this.field;
    for (const [, quoted, plain] of key.slice(this.key.length).matchAll(/"(.*?)"|([^.[\]]+)/g))
      part = part.parts?.().find(([name]) => String(name) === (quoted ?? plain))?.[1] ?? part;
    const inputs = "input:not([type=range]), select:not(.form), textarea";
    for (const input of [part.element, ...part.element.querySelectorAll(inputs)]) {
      if (!input.matches(inputs)) continue;
      input.ariaInvalid = "true";
      input.setAttribute("aria-describedby", this.message.id);
    }
    const text = message[0].toUpperCase() + message.slice(1);
    this.message.append(html("span", {}, text.replaceAll("`", "")));
    this.element.closest("details").open = true;
    // The panel must not scroll away from another control that is in use.
    const inUse = document.activeElement.closest(".control") ?? this.element;
    if (inUse === this.element)
      for (const each of [this.message, part.element]) each.scrollIntoView({ block: "nearest" });
  }

  unmark() {
    fill(this.message);
    for (const input of this.element.querySelectorAll("[aria-invalid]")) input.ariaInvalid = null;
  }
}

/** A section keeps its element, so that one that was folded stays folded. */
function section(table, members) {
  if (!sections.has(table)) sections.set(table, html("details", { open: "" }));
  const heading = html("summary", {}, html("h2", {}, table), glyph("right"));
  fill(
    sections.get(table),
    heading,
    members.map((control) => control.element),
  );
  return sections.get(table);
}

/** Show the controls of the server's description of the recipe. */
export function showSettings(about) {
  // A key that was just edited in the file is the file's again, or the change would hide the edit.
  const isEdited = ({ key, written }) =>
    controls.has(key) && toml(controls.get(key).written) !== toml(written);
  const edited = shownStage === address.stage ? about.controls.filter(isEdited) : [];
  const settings = without((key) => edited.some((control) => isWithin(key, control.key)));
  shownStage = address.stage;
  keepingDraft(() => {
    const before = controls;
    controls = new Map(about.controls.map((c) => [c.key, before.get(c.key) ?? new Control(c)]));
    for (const each of about.controls) controls.get(each.key).show(each);
    if (String([...before.keys()]) === String([...controls.keys()])) return;
    const tables = Map.groupBy(controls.values(), ({ key }) => key.split(".")[0]);
    fill(
      $("controls"),
      [...tables].map(([table, members]) => section(table, members)),
    );
  });
  showValues(about);
  if (settings.size < address.settings.size) go({ settings });
}

export function showValues(about) {
  for (const { key, element } of controls.values())
    element.classList.toggle("changed", changesOf(key).length > 0);
  showChanges(about);
}

const changesOf = (outer) => [...address.settings.keys()].filter((key) => isWithin(key, outer));
const controlOf = (key) => [...controls.values()].find((control) => isWithin(key, control.key));

/** Mark the controls that a `ServerError` is about, or with `null` none. */
export function blame(error) {
  blamed = error;
  for (const control of controls.values()) control.unmark();
  for (const { key, message, warning } of error?.faults ?? []) {
    if (!key || warning) continue;
    // A fault of a whole table lies with the keys of it that were changed.
    for (const each of controlOf(key) ? [key] : changesOf(key))
      controlOf(each)?.mark(each, message);
  }
  const isOfRecipe = ["bad_input", "impossible", "out_of_budget"].includes(error?.kind);
  if (isOfRecipe && !$("controls").querySelector("[aria-invalid]")) blameChanges(error);
}

/** For an error that names no control, mark the latest change without which there is a level. */
async function blameChanges(error) {
  const { seed, settings } = address;
  const keys = [...settings.keys()].slice(-MOST_TRIALS).reverse();
  for (const key of keys) {
    const level = levelQuery({ ...address, settings: without((each) => each === key) });
    const isCause = await ask(url("level", {}, level), { read: async () => true }).catch(
      () => false,
    );
    if (error !== blamed || String([...settings]) !== String([...address.settings])) return;
    if (!isCause) continue;
    controlOf(key)?.mark(key, `This value gives no level. Without it, seed ${seed} gives one.`);
    retitleError(`Your change to ${key} gives no level`);
    return;
  }
}
