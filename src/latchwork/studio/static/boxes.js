// The fields that hold one plain value, and what all fields share.
//
// A field is made from a shape (see shapes.py), a value and a label. It has an `element` and
// `read()`, which gives `undefined` when it is empty. It sends the event "edited" when it changes.

import { html, slide } from "./dom.js";

const LONGEST_SLIDER = 100; // A key with a wider range gets a slider around its own value.
const FRACTION_STEP = 0.05;

/** Text that goes to the server just as it was typed. */
export class Typed {
  constructor(text) {
    this.text = text;
  }
}

export const isTable = (value) => value?.constructor === Object;

/** A value as inline TOML. JSON's numbers, booleans and strings are TOML's too. */
export function toml(value) {
  if (value === undefined || value === null) return "";
  if (value instanceof Typed) return value.text;
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(
    ([key, item]) => `${/^[\w-]+$/.test(key) ? key : toml(key)} = ${toml(item)}`,
  );
  return pairs.length ? `{ ${pairs.join(", ")} }` : "{}";
}

export const announce = (element) => element.dispatchEvent(new Event("edited", { bubbles: true }));

/** Put text in a box as its accepted text, which `defaultValue` holds. */
export function accept(box, text) {
  box.value = box.defaultValue = text;
}

/**
 * A box whose text counts once Enter is pressed, or the focus moves on. Until then it is a draft.
 * @param {(box: HTMLInputElement) => unknown} [entered]
 */
export function textBox(text, attributes, entered = announce, tag = "input") {
  const box = html(tag, { spellcheck: false, autocomplete: "off", ...attributes });
  const enter = () => {
    if (box.value === box.defaultValue) return;
    accept(box, box.value);
    entered(box);
  };
  accept(box, text);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Escape") accept(box, box.defaultValue);
    if (event.key === "Enter" && !event.isComposing && (tag === "input" || event.ctrlKey)) enter();
  });
  // A box keeps the focus while the designer is in another window.
  box.addEventListener("blur", () => {
    if (document.activeElement !== box && !box.closest("[data-redrawing]")) enter();
  });
  return box;
}

const placeholder = (shape) => String(shape.default ?? (shape.required ? "needed" : "not set"));

export function textField(shape, value, label) {
  const box = textBox(value ?? "", { "aria-label": label, placeholder: placeholder(shape) });
  return { element: box, read: () => box.defaultValue.trim() || undefined };
}

/** For a value that does not fit its shape, as from a mistyped link. */
export function tomlField(shape, value, label) {
  const box = textBox(toml(value), { "aria-label": label, class: "wide" });
  const read = () => (box.defaultValue.trim() ? new Typed(box.defaultValue.trim()) : undefined);
  return { element: box, read };
}

/** It is no `type=number`, which the wheel would change, and which hides text that it refuses. */
export function numberField(shape, value, label, entered = announce) {
  const attributes = { class: "number", inputmode: "decimal", placeholder: placeholder(shape) };
  const box = textBox(String(value ?? ""), { "aria-label": label, ...attributes }, entered);
  const read = () => {
    const text = box.defaultValue.trim();
    const number = Number(shape.whole ? text : text.replace(",", "."));
    return text ? (Number.isFinite(number) ? number : text) : undefined;
  };
  box.addEventListener("keydown", (event) => {
    const sign = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!sign) return;
    event.preventDefault();
    const next = (Number(box.value || shape.default) || 0) + sign * stepOf(shape);
    const within = Math.min(Math.max(next, shape.least ?? 0), shape.most ?? Infinity);
    accept(box, String(Number(within.toFixed(6))));
    entered(box);
  });
  return { element: box, read };
}

const stepOf = (shape) => (shape.whole ? 1 : FRACTION_STEP);

/** The slider is for the mouse. The box has the arrow keys. */
export function sliderField(shape, value, label) {
  const { element: box, read } = numberField(shape, value, label);
  const [min, most] = [shape.least ?? 0, shape.most ?? Infinity];
  const attributes = { type: "range", min, step: stepOf(shape), tabindex: -1, "aria-hidden": true };
  const slider = html("input", attributes);
  const now = () => Number(read() ?? shape.default) || min;
  const follow = () => {
    const wanted = Math.max(10, now() < slider.max ? slider.max : 4 * now());
    slider.max = most - min <= LONGEST_SLIDER ? most : Math.min(most, wanted);
    slide(slider, now());
  };
  slider.oninput = () => {
    accept(box, slider.value);
    slide(slider, slider.value);
    announce(slider);
  };
  box.addEventListener("edited", follow);
  follow();
  return { element: html("div", { class: "parts" }, box, slider), read };
}

/** Two numbers. Both may be typed into either box, as in "96, 64" or "96x64". */
export function pairField(shape, value, label) {
  const element = html("div", { class: "pair" });
  const numbers = () => halves.map((half) => half.read()).filter((each) => each !== undefined);
  let isHalfDone = false;
  const entered = (box) => {
    const both = box.value.match(/^[\s[(]*(\d+)\s*[-,x× ]\s*(\d+)[\s\])]*$/);
    if (both) halves.forEach((half, index) => accept(half.element, both[index + 1]));
    isHalfDone = numbers().length === 1;
    if (!isHalfDone) announce(element);
  };
  const halves = [label, `${label}, second number`].map((name, index) =>
    numberField(
      { ...shape, ...shape.item, default: shape.default?.[index] },
      value?.[index],
      name,
      entered,
    ),
  );
  element.append(...halves.map((half) => half.element));
  element.addEventListener("focusout", ({ relatedTarget }) => {
    if (isHalfDone && !element.contains(relatedTarget)) announce(element);
  });
  const read = () => {
    const filled = halves.map((half, index) => half.read() ?? shape.default?.[index]);
    return numbers().length ? filled.filter((each) => each !== undefined) : undefined;
  };
  return { element, read };
}

export function switchField(shape, value, label) {
  const box = html("input", { type: "checkbox", "aria-label": label });
  box.checked = value ?? shape.default;
  box.onchange = () => announce(box);
  return { element: box, read: () => box.checked };
}

export function choiceField(shape, value, label) {
  const options = shape.choices.map((choice) => html("option", {}, choice));
  const menu = html("select", { "aria-label": label, onchange: () => announce(menu) }, options);
  menu.value = (value ?? shape.default)?.toLowerCase();
  return { element: menu, read: () => menu.value || undefined };
}

/** Any number of a few choices. */
export function ticksField(shape, value, label) {
  const { choices } = shape.item;
  const given = (value ?? []).map((choice) => choice.toLowerCase());
  const ticks = choices.map((choice) => switchField({}, given.includes(choice), null));
  const labels = ticks.map((tick, index) => html("label", {}, tick.element, choices[index]));
  return {
    element: html("div", { class: "wide ticks", role: "group", "aria-label": label }, labels),
    read: () =>
      [...new Set([...given, ...choices])].filter((c) => ticks[choices.indexOf(c)].read()),
  };
}
