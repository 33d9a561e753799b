// Text that is typed but not yet entered outlives a redraw of the controls, and a reload.

import { $ } from "./dom.js";

const inputsOf = (control) => [...(control?.querySelectorAll("input, textarea, select") ?? [])];

/** Where the focus is among the controls, and what is being typed there. */
function currentDraft() {
  const box = /** @type {HTMLInputElement} */ (document.activeElement);
  const control = box?.closest(".control");
  if (!control) return null;
  const isDraft = typeof box.selectionStart === "number" && box.value !== box.defaultValue;
  const typed = isDraft && { text: box.value, selection: [box.selectionStart, box.selectionEnd] };
  return { id: control.id, label: box.ariaLabel, ...typed };
}

function restore({ id, label, text, selection }) {
  const box = inputsOf($(id)).find((each) => each.ariaLabel === label);
  if (!box || box === document.activeElement) return;
  box.focus({ preventScroll: !selection });
  if (!selection) return;
  box.value = text;
  box.setSelectionRange(...selection);
}

/** Run `redraw`, and then put the focus and the draft back. */
export function keepingDraft(redraw) {
  const draft = currentDraft() ?? JSON.parse(sessionStorage.draft ?? "null");
  sessionStorage.removeItem("draft");
  $("controls").dataset.redrawing = "";
  redraw();
  delete $("controls").dataset.redrawing;
  if (draft) restore(draft);
}

addEventListener("pagehide", () => {
  const draft = currentDraft();
  if (draft?.selection) sessionStorage.draft = JSON.stringify(draft);
});
