// A field for any shape of setting. Lists and tables are made of other fields, which `parts()`
// gives by the number or key that a fault would name. boxes.js says what a field is.

import * as boxes from "./boxes.js";
import { announce, isTable, textBox } from "./boxes.js";
import { glyph, html } from "./dom.js";
import { maskField } from "./mask.js";

const MOST_ALWAYS_SHOWN = 4; // A table with more keys shows only those that it has.
const FORM_NAMES = { number: "count", pair: "range", list: "names", text: "text", table: "table" };

export const spoken = (key) => key.replaceAll("_", " ");

export const tooltip = (shape) => shape.help?.replaceAll("`", "");

export const isEmpty = (value) =>
  value === undefined || ((isTable(value) || Array.isArray(value)) && !Object.keys(value).length);

/** Whether a shape's own field can show a value. */
function fits(shape, value) {
  switch (shape.kind) {
    case "either":
      return shape.forms.some((form) => fits(form, value));
    case "list":
      return Array.isArray(value) && value.every((item) => fits(shape.item, item));
    case "pair":
      return Array.isArray(value) && value.length <= 2 && value.every((v) => fits(shape.item, v));
    case "table":
      return isTable(value);
    case "choice":
      return typeof value === "string" && shape.choices.includes(value.toLowerCase());
    default:
      return typeof value === ({ number: "number", switch: "boolean" }[shape.kind] ?? "string");
  }
}

const isOneOrMore = ({ forms }) =>
  forms?.[1].kind === "list" && forms[1].item.kind === forms[0].kind;

export function field(shape, value, label) {
  const kinds = {
    number: shape.hasSlider ? boxes.sliderField : boxes.numberField,
    text: boxes.textField,
    switch: boxes.switchField,
    choice: boxes.choiceField,
    pair: boxes.pairField,
    mask: maskField,
    list: shape.item?.kind === "choice" ? boxes.ticksField : listField,
    table: tableField,
    either: isOneOrMore(shape) ? oneOrMoreField : eitherField,
  };
  const made = (value ?? null) === null || fits(shape, value) ? kinds[shape.kind] : null;
  return (made ?? boxes.tomlField)(shape, value ?? undefined, label);
}

const firstInput = (element) =>
  element.matches("input, select") ? element : element.querySelector("input, summary");

/** A button that takes a row out of its list or table. The focus goes to what adds one. */
function removeButton(label, remove) {
  const onclick = () => {
    const row = button.parentElement;
    const holder = row.parentElement;
    remove();
    row.remove();
    holder.querySelector(":scope > .add, :scope > details > summary")?.focus();
    announce(holder);
  };
  const names = { "aria-label": "Remove", title: `Remove ${label}` };
  const button = html("button", { class: "remove", ...names, onclick }, glyph("cross"));
  return button;
}

/** A box for new names. Only commas part them, so a name with a space is refused, and not split. */
function nameAdder(label, add) {
  const attributes = { class: "add", "aria-label": label, placeholder: "add a name" };
  return textBox("", attributes, (box) => {
    const names = box.value.split(",").map((name) => name.replace(/^[\s["']+|[\s\]"']+$/g, ""));
    boxes.accept(box, "");
    names.filter(Boolean).forEach(add);
    announce(box);
  });
}

function listField(shape, value, label) {
  const isNames = shape.item.kind === "text";
  const items = new Set();
  let made = 0;
  const add = (itemValue) => {
    const name = `${label} ${++made}`;
    const item = field({ ...shape.item, default: isNames ? "" : null }, itemValue, name);
    items.add(item);
    const remove = removeButton(name, () => items.delete(item));
    adder.before(html("div", { class: "item" }, item.element, remove));
    return item.element;
  };
  const onclick = () => firstInput(add(undefined)).focus();
  const adder = isNames
    ? nameAdder(label, add)
    : html("button", { class: "add", title: `Add to ${label}`, onclick }, glyph("plus"), "Add");
  const element = html("div", { class: `wide ${isNames ? "names" : "items"}` }, adder);
  for (const item of value ?? []) add(item);
  const filled = () => [...items].filter((item) => !isEmpty(item.read()));
  return {
    element,
    read: () => filled().map((item) => item.read()),
    parts: () => [...filled().entries()],
  };
}

/** A table has fixed `keys`, or keys that the designer names, or both. */
function tableField({ keys, named }, value = {}, label) {
  const rows = new Set();
  const showsAll = Object.keys(keys).length <= MOST_ALWAYS_SHOWN;
  const isKept = (key) => Object.hasOwn(keys, key) && (showsAll || keys[key].required);
  const offers = new Map(Object.keys(keys).map((key) => [key, offer(key)]));
  const more =
    !showsAll && html("details", {}, html("summary", {}, "More keys"), [...offers.values()]);
  const adder = named && nameAdder(label, addNamed);
  const element = html("div", { class: "wide table" }, adder, more);

  function offer(key) {
    const onclick = () => {
      more.open = false;
      firstInput(add(key, keys[key].kind === "switch" || undefined)).focus();
      announce(element);
    };
    return html("button", { title: tooltip(keys[key]), onclick }, spoken(key));
  }

  function addNamed(key) {
    if ([...rows].some((row) => row.key() === key)) return;
    const first = named.forms?.[0] ?? named;
    const input = firstInput(add(key, first.kind === "number" && !offers.has(key) ? 1 : undefined));
    if (document.activeElement !== adder) return;
    input.focus();
    input.select?.();
  }

  function add(key, itemValue) {
    const isFixed = offers.has(key);
    const name = `${label} ${isFixed ? spoken(key) : key}`;
    const shape = isFixed ? keys[key] : (named ?? {});
    const box = !isFixed && textBox(key, { class: "name", "aria-label": `Name of ${name}` });
    const row = {
      key: () => (box ? box.defaultValue.trim() : key),
      ...field(shape, itemValue, name),
    };
    const show = (isShown) => {
      rows[isShown ? "add" : "delete"](row);
      if (isFixed) offers.get(key).hidden = isShown;
    };
    const line = html(
      "div",
      { class: "entry", title: tooltip(shape) },
      box || html("span", {}, spoken(key)),
      row.element,
      !isKept(key) && removeButton(name, () => show(false)),
    );
    element.insertBefore(line, adder || more || null);
    show(true);
    return row.element;
  }

  const spelt = (key) => (offers.has(key.toLowerCase()) ? key.toLowerCase() : key);
  const given = new Map(Object.entries(value).map(([key, item]) => [spelt(key), item]));
  for (const key of new Set([...given.keys(), ...Object.keys(keys).filter(isKept)]))
    add(key, given.get(key));
  /** @type {() => [string, any][]} */
  const parts = () => [...rows].filter((row) => row.key()).map((row) => [row.key(), row]);
  // A named key may hold an empty table: the name alone says something.
  const isGiven = ([key, row]) =>
    offers.has(key) ? !isEmpty(row.read()) : row.read() !== undefined;
  const read = () =>
    Object.fromEntries(
      parts()
        .filter(isGiven)
        .map(([key, row]) => [key, row.read()]),
    );
  return { element, read, parts };
}

/** One thing, or a list of them. One alone is written as the file has it. */
function oneOrMoreField({ forms }, value, label) {
  const isList = Array.isArray(value);
  const list = listField(forms[1], isList ? value : [value].filter((v) => !isEmpty(v)), label);
  const isOne = () => !isList && list.read().length === 1;
  return {
    element: list.element,
    read: () => (isOne() ? list.read()[0] : list.read()),
    parts: () => (isOne() ? (list.parts()[0][1].parts?.() ?? []) : list.parts()),
  };
}

/** A value that has several forms, as a count or a range. A menu chooses the form. */
function eitherField(shape, value, label) {
  const { forms } = shape;
  const options = forms.map((form) => html("option", {}, FORM_NAMES[form.kind]));
  const menu = html("select", { class: "form", "aria-label": `Form of ${label}` }, options);
  const inForm = (form, given) =>
    field({ ...form, default: fits(form, shape.default) ? shape.default : null }, given, label);
  menu.selectedIndex = Math.max(
    0,
    forms.findIndex((form) => fits(form, value)),
  );
  let inner = inForm(forms[menu.selectedIndex], value);
  menu.onchange = () => {
    const [old, form] = [inner, forms[menu.selectedIndex]];
    inner = inForm(form, converted(old.read(), form));
    old.element.replaceWith(inner.element);
    announce(menu);
  };
  return {
    element: html("div", { class: "parts" }, menu, inner.element),
    read: () => inner.read(),
    parts: () => inner.parts?.() ?? [],
  };
}

/** As much of a value as another form can hold. A plain value is short for a table's first key. */
function converted(value, form) {
  const [first] = typeof value === "object" ? Object.values(value) : [value];
  if (first === undefined) return undefined;
  if (form.kind === "table") return { [Object.keys(form.keys)[0]]: first };
  return [first, [first, first], value.length].find(
    (each) => form.kind !== "list" && fits(form, each),
  );
}
