// Making elements. Text only ever goes in as text, so no name from a recipe can become markup.

/**
 * The elements of index.html that are more than an `HTMLElement`, by id.
 * @typedef {Record<"seed" | "find" | "position", HTMLInputElement>
 *   & Record<"stage" | "speed", HTMLSelectElement>
 *   & { map: HTMLCanvasElement, help: HTMLDialogElement, count: HTMLOutputElement }} Elements
 */

/**
 * @template {string} Id
 * @typedef {Id extends keyof Elements ? Elements[Id] : HTMLElement} ElementWithId
 */

export const $ = /** @type {<Id extends string>(id: Id) => ElementWithId<Id>} */ (
  (id) => document.getElementById(id)
);

/** @returns {HTMLElement[]} */
export const childrenOf = (element) => [...element.children];

/** @returns {NodeListOf<HTMLElement>} */
export const selectAll = (selector) => document.querySelectorAll(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  fill(element, ...children);
  return element;
}

/** Replace an element's children. Lists are flattened, and `null` and `false` are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const GLYPHS = {
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  plus: "M8 3v10M3 8h10",
  cross: "M4 4l8 8M12 4l-8 8",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  dice: "M4.5 2h7A2.5 2.5 0 0 1 14 4.5v7a2.5 2.5 0 0 1-2.5 2.5h-7A2.5 2.5 0 0 1 2 11.5v-7A2.5 2.5 0 0 1 4.5 2M5.3 5.3h.1M8 8h.1M10.6 10.7h.1",
  download: "M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10",
  sliders: "M2 5h7M12 5h2M2 11h2M7 11h7M10.5 3.5a1.5 1.5 0 1 0 .01 0M5.5 9.5a1.5 1.5 0 1 0 .01 0",
  theme: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2v12M8 5h5M8 8h6M8 11h5",
  keys: "M2.5 4h11a1 1 0 0 1 1 1v6.5a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1V5a1 1 0 0 1 1-1M4.5 6.8h.1M8 6.8h.1M11.4 6.8h.1M5.5 9.8h5",
  run: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  good: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M5.3 8.2l1.9 1.9 3.5-3.9",
  warn: "M8 2.2 14.3 13.3H1.7zM8 6.5v3M8 11.4v.1",
  bad: "M8 1.7a6.3 6.3 0 1 0 0 12.6A6.3 6.3 0 0 0 8 1.7M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  cap: "M2.5 8H9M9 4h4.5v8H9z",
  swap: "M2.5 5.5h11l-3-3M13.5 10.5h-11l3 3",
  join: "M2 5h3.5v6H2zM10.5 5H14v6h-3.5zM5.5 8h5",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  gem: "M8 2.5 13.5 8 8 13.5 2.5 8z",
};

export const glyph = (name, tone = "") =>
  svg(
    "svg",
    { class: `glyph ${tone}`, viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d: GLYPHS[name] }),
  );

/** Mark the one of a group's buttons whose `data-KEY` has a value. */
export function press(group, key, value) {
  for (const button of group.children) button.ariaPressed = button.dataset[key] === value;
}

/** Rows of "keys, separated by spaces" and what they do, as the children of a `dl`. */
export const keyRows = (rows) =>
  rows.map(([keys, action]) => [
    html(
      "dt",
      {},
      keys.split(" ").map((key) => html("kbd", {}, key)),
    ),
    html("dd", {}, action),
  ]);

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Set a slider, and colour its track up to the thumb. */
export function slide(slider, value) {
  slider.value = value;
  const share = (slider.value - slider.min) / (slider.max - slider.min || 1);
  slider.style.setProperty("--filled", `${100 * share}%`);
}
