// Who gets a key: the control or the panel that has the focus, or else the view.

import { $, selectAll } from "./dom.js";

const SCROLLS_DOWN = /^(Arrow|Page)(Up|Down)$/;
const SCROLLS_ACROSS = /^Arrow(Left|Right)$/;

const isTypedIn = (element) =>
  element.matches("input:not([type=range], [type=checkbox]), textarea, select:not(#speed)");

function isControlsOwn({ target, key }) {
  // The slider and the speed keep the focus after a click, and must not keep the replay's keys.
  if (target === $("speed")) return key === "Enter" || SCROLLS_DOWN.test(key);
  if (target === $("position")) return false;
  if (target.matches("input") && /^(Arrow|Home|End)/.test(key)) return true;
  return target.matches("input, button, summary, a") && [" ", "Enter"].includes(key);
}

function scrollsAPanel({ target, key }) {
  for (let panel = target; panel; panel = panel.parentElement) {
    if (getComputedStyle(panel).overflowY !== "auto") continue;
    if (SCROLLS_DOWN.test(key) && panel.scrollHeight > panel.clientHeight) return true;
    if (SCROLLS_ACROSS.test(key) && panel.scrollWidth > panel.clientWidth) return true;
  }
  return false;
}

/** Call `act` for each key that nothing else needs. It says whether it used the key. */
export function onFreeKey(act) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (isTypedIn(target)) {
      if (key === "Escape" && target instanceof HTMLElement) target.blur();
      return;
    }
    const isBrowsers = event.ctrlKey || event.metaKey || (event.altKey && key.length > 1);
    if (isBrowsers || document.querySelector("dialog[open], :popover-open")) return;
    if (!isControlsOwn(event) && !scrollsAPanel(event) && act(event)) event.preventDefault();
  });
}

for (const panel of selectAll(".scrolls, #trouble, #selection")) panel.tabIndex = 0;
// A button that was clicked gives the focus up, or Space would press it again and not reach the view.
addEventListener("click", ({ target, detail }) => {
  const button = detail && target instanceof Element && target.closest("button");
  if (!button || button !== document.activeElement) return;
  button.blur();
  /** @type {HTMLElement} */ (button.closest(".scrolls"))?.focus({ preventScroll: true });
});
