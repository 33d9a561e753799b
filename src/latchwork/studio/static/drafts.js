// Text that is typed but not yet entered outlives a redraw of the controls, and a reload.

import { accept } from "./boxes.js";
import { $ } from "./dom.js";

const INPUTS = "input, textarea, select";
const inputsOf = (holder) => [...(holder?.querySelectorAll(INPUTS) ?? [])];

/** Where the focus is among the controls or in the seed's box, and what is being typed there. */
function currentDraft() {
  const box = /** @type {HTMLInputElement} */ (document.activeElement);
  const holder = box?.closest(".control, #seeding");
  if (!holder || !box.matches(INPUTS)) return null;
  const isDraft = typeof box.selectionStart === "number" && box.value !== box.defaultValue;
  const typed = isDraft && { text: box.value, selection: [box.selectionStart, box.selectionEnd] };
  return { id: holder.id, label: box.ariaLabel, ...typed };
}

/** A row that has just been added is in no setting yet, so it is drawn again from `value`. */
function boxOf({ id, label, text, value }, controlOf) {
  const find = (isWanted) => inputsOf($(id)).find(isWanted);
  const labelled = () => find((box) => box.ariaLabel === label);
  if (labelled() || !value || !controlOf(id)) return labelled();
  controlOf(id).draw(value);
  const box = labelled() ?? find((each) => each.value === text);
  if (box) accept(box, "");
  return box;
}

/** Run `redraw`, and then put the focus and the draft back. */
export function keepingDraft(redraw, controlOf) {
  const draft = currentDraft() ?? JSON.parse(sessionStorage.draft ?? "null");
  sessionStorage.removeItem("draft");
  $("controls").dataset.redrawing = "";
  redraw();
  const box = draft && boxOf(draft, controlOf);
  delete $("controls").dataset.redrawing;
  if (!box || box === document.activeElement) return;
  box.focus({ preventScroll: !draft.selection });
  if (!draft.selection) return;
  box.value = draft.text;
  box.setSelectionRange(...draft.selection);
}

/** Store the draft for the next load, with the value that its control would have with it. */
export function storeDraft(controlOf) {
  const draft = currentDraft();
  if (!draft?.selection) return;
  const box = /** @type {HTMLInputElement} */ (document.activeElement);
  const accepted = box.defaultValue;
  box.defaultValue = draft.text;
  sessionStorage.draft = JSON.stringify({ ...draft, value: controlOf(draft.id)?.field.read() });
  box.defaultValue = accepted;
}
