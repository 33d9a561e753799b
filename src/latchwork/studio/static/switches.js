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

export function switchOverlay(sheet) {
  const switches = switchesOf(sheet);
  const gates = sheet.gates.map((gate) => {
    const [area, wires, at] = [new Path2D(), new Path2D(), doorSpot(gate)];
    for (const [x, y] of gate.tiles) area.rect(x, y, 1, 1);
    for (const { name, x, y } of switches)
      if (gate.switches.includes(name)) wires.addPath(route([[x, y], at]));
    return { ...gate, area, wires, at };
  });
  const label = (at, text, colour) => ({ at, text, colour, raised: true });
  return {
    paint(context) {
      for (const gate of gates) {
        context.fillStyle = COLOURS[stateOf(gate)];
        context.fill(gate.area);
        outlinedLine(context, gate.wires, context.fillStyle, 1.5);
      }
    },
    gone: (sign) =>
      sign.kind === "lock" &&
      gates.some((gate) => sign.label === `needs ${gate.text}` && stateOf(gate) === "open"),
    labels: () => [
      ...switches.map(({ name, x, y }) => label([x, y], `${name} ${on.has(name) ? "on" : "off"}`)),
      ...gates.map((gate) => label(gate.at, stateOf(gate), COLOURS[stateOf(gate)])),
    ],
    key: [
      [...new Set(switches.map(({ name }) => name))].sort().map(button),
      gates.length ? "Flip a switch here or on the map." : "No switch changes anything.",
    ],
  };
}
