// The recipe's settings as controls. A change goes into the URL, and never into the designer's file.

import { address, go } from "./address.js";
import { $, fill, glyph, html, slide } from "./dom.js";

const LONGEST_SLIDER = 100; // A key with a wider range gets a slider around its own value.
const LETTERS_A_ROW = 24;
let built = "";
let rows = [];
let builtForStage;

function change({ key, value: written }, value) {
  const settings = new Map(address.settings);
  if (value === written || value === "") settings.delete(key);
  else settings.set(key, value);
  go({ settings });
}

function numberFields(control, id) {
  const { kind, least, most, value, key } = control;
  const isWhole = kind === "integer";
  const set = ({ target }) => {
    const typed = target.value && String(Number(target.value));
    change(control, value && typed === String(Number(value)) ? value : typed);
  };
  const box = html("input", {
    id,
    type: "number",
    placeholder: "not set",
    min: least,
    max: most,
    step: isWhole ? 1 : 0.05,
    onchange: set,
  });
  const min = least ?? 0;
  const max =
    most !== null && most - min <= LONGEST_SLIDER
      ? most
      : Math.min(most ?? Infinity, Math.max(10, 4 * value));
  const slider = html("input", {
    type: "range",
    min,
    max,
    step: isWhole ? 1 : 0.05,
    tabindex: -1,
    "aria-label": key,
    oninput: set,
  });
  return [
    [box, slider],
    (shown) => {
      box.value = shown;
      slide(slider, shown || min);
    },
  ];
}

/** The fields of a control, and a function that shows a TOML value in them. */
function fields(control, id) {
  const set = (value) => change(control, value);
  if (control.kind === "switch") {
    const box = html("input", { id, type: "checkbox", onchange: () => set(String(box.checked)) });
    return [
      [box],
      (shown) => {
        box.checked = shown === "true";
      },
    ];
  }
  if (control.kind === "choice") {
    const menu = html(
      "select",
      { id, onchange: () => set(menu.value) },
      control.choices.map((choice) => html("option", { value: JSON.stringify(choice) }, choice)),
    );
    return [
      [menu],
      (shown) => {
        menu.value = control.choices.includes(shown) ? JSON.stringify(shown) : shown;
      },
    ];
  }
  if (control.kind === "names") {
    const names = (text) => text.split(/[,\s[\]"']+/).filter(Boolean);
    const listed = () =>
      `[${names(text.value)
        .map((name) => JSON.stringify(name))
        .join(", ")}]`;
    const text = html("input", {
      id,
      class: "wide",
      spellcheck: false,
      placeholder: "names, with commas",
      onchange: () => set(listed()),
    });
    return [
      [text],
      (shown) => {
        text.value = names(shown).join(", ");
      },
    ];
  }
  if (control.kind === "toml") {
    const text = html("textarea", {
      id,
      rows: 1,
      spellcheck: false,
      placeholder: "not set",
      onchange: () => set(text.value.trim()),
    });
    text.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      set(text.value.trim());
    };
    return [
      [text],
      (shown) =>
        Object.assign(text, { value: shown, rows: Math.ceil(shown.length / LETTERS_A_ROW) || 1 }),
    ];
  }
  return numberFields(control, id);
}

function row(control) {
  const id = `set-${control.key}`;
  const [inputs, show] = fields(control, id);
  const name = control.key.split(".")[1].replaceAll("_", " ");
  const element = html(
    "div",
    { class: "control", title: control.help.replaceAll("`", "") },
    html("label", { for: id }, name),
    inputs,
  );
  const made = { control, element, input: inputs[0], show };
  rows.push(made);
  return element;
}

/** The settings, without those just edited in the file: they would hide the edit. */
function unedited(sections) {
  const controls = sections.flatMap((section) => section.controls);
  const written = new Map(controls.map(({ key, value }) => [key, value]));
  const settings = new Map(address.settings);
  for (const { control } of builtForStage === address.stage ? rows : [])
    if (written.get(control.key) !== control.value) settings.delete(control.key);
  return settings;
}

/** Show the recipe's `sections`, and the `toml` of what is changed. */
export function showSettings({ sections, toml }) {
  const settings = unedited(sections);
  builtForStage = address.stage;
  if (built !== JSON.stringify(sections)) {
    [built, rows] = [JSON.stringify(sections), []];
    fill(
      $("controls"),
      sections.map(({ table, controls }) =>
        html(
          "details",
          { open: "" },
          html("summary", {}, html("h2", {}, table), glyph("right")),
          controls.map(row),
        ),
      ),
    );
  }
  $("toml").textContent = toml;
  $("toml").hidden = $("copy").hidden = !toml;
  showValues();
  if (settings.size < address.settings.size) go({ settings });
}

export function showValues() {
  for (const each of rows) {
    const { key, value } = each.control;
    const shown = address.settings.get(key) ?? value;
    if (shown !== each.shown) each.show((each.shown = shown));
    each.element.classList.toggle("changed", address.settings.has(key));
  }
  $("changes").hidden = !address.settings.size;
}

/** Mark the controls that some faults name. */
export function blame(faults) {
  for (const { control, input } of rows) {
    input.ariaInvalid = faults.some((fault) =>
      [fault.key, fault.file].some((name) => name?.includes(control.key)),
    );
  }
}

$("reset").onclick = () => go({ settings: new Map() });
$("copy").onclick = async () => {
  await navigator.clipboard.writeText($("toml").textContent);
  $("copy").textContent = "Copied";
  setTimeout(() => {
    $("copy").textContent = "Copy TOML";
  }, 1500);
};
