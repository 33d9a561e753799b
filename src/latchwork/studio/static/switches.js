// The overlay in which switches are flipped without playing, to see what each opens and shuts.

import { html } from "./dom.js";
import { doorSpot } from "./sheet.js";
import { outlinedLine, route, viewport } from "./viewport.js";

const COLOURS = { open: "#0d7d54", locked: "#875800", shut: "#c62f10" };

/** The switches that are on. They stay so while the designer edits. */
const on = new Set();

export const switchesOf = (sheet) => sheet.entities.filter((entity) => entity.kind === "switch");

export const flip = (name) => on.delete(name) || on.add(name);

/** Whether a requirement, as level JSON has it, is met by a player with no items or with all. */
function isMet({ has, off, all, any }, switches, hasItems) {
  const met = (part) => isMet(part, switches, hasItems);
  if (has) return switches.includes(has) ? on.has(has) : hasItems;
  return off ? !on.has(off) : (all?.every(met) ?? any.some(met));
}

function stateOf({ needs, switches, spends }) {
  if (!isMet(needs, switches, true)) return "shut";
  return spends || !isMet(needs, switches, false) ? "locked" : "open";
}

function button(name) {
  const element = html("button", { class: "outlined" });
  const show = () => {
    element.textContent = `${name}: ${on.has(name) ? "on" : "off"}`;
    element.ariaPressed = on.has(name);
  };
  element.onclick = () => {
    flip(name);
    show();
    viewport.repaint();
  };
  show();
  return element;
}

/** The `paint` and `labels` of the switches and their gates. `stateOf(gate)` is a key of `COLOURS`. */
export function paintedGates(sheet, namesOn, stateOf) {
  const label = (at, text, colour) => ({ at, text, colour, raised: true });
  const position = (name) => `${name} ${[...namesOn].includes(name) ? "on" : "off"}`;
  return {
    paint(context) {
      for (const gate of sheet.gates) {
        context.fillStyle = COLOURS[stateOf(gate)];
        for (const [x, y] of gate.tiles) context.fillRect(x, y, 1, 1);
      }
    },
    labels: () => [
      ...switchesOf(sheet).map(({ name, x, y }) => label([x, y], position(name))),
      ...sheet.gates.map((gate) => label(doorSpot(gate), stateOf(gate), COLOURS[stateOf(gate)])),
    ],
  };
}

export function switchOverlay(sheet) {
  const [switches, { gates }] = [switchesOf(sheet), sheet];
  const { paint, labels } = paintedGates(sheet, on, stateOf);
  const wires = gates.flatMap((gate) =>
    switches
      .filter(({ name }) => gate.switches.includes(name))
      .map(({ x, y }) => ({ gate, line: route([[x, y], doorSpot(gate)]) })),
  );
  return {
    paint(context) {
      paint(context);
      for (const { gate, line } of wires) outlinedLine(context, line, COLOURS[stateOf(gate)], 1.5);
    },
    gone: (sign) =>
      sign.kind === "lock" &&
      gates.some((gate) => sign.label === `needs ${gate.text}` && stateOf(gate) === "open"),
    labels,
    key: [
      [...new Set(switches.map(({ name }) => name))].sort().map(button),
      gates.length ? "Flip a switch here or on the map." : "No switch changes anything.",
    ],
  };
}
