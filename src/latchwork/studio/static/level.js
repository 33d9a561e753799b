// The level view: the map with its overlays, and the inspector beside it.

import { address, go } from "./address.js";
import { badges, viewport, outlinedLine } from "./viewport.js";
import { $, childrenOf, fill, glyph, html, press } from "./dom.js";
import { faultItems } from "./faults.js";
import { iconElement } from "./icons.js";
import { OVERLAYS, PLAY, TRAP } from "./overlays.js";
import { PlanPane } from "./plan.js";

const planPane = new PlanPane((id) =>
  select(
    sheet?.rooms.find((room) => room.id === id),
    true,
  ),
);
let sheet, planned, hovered, selected;
let overlay = {};
/** The outlines of the rooms whose templates now have faults. */
let blamed = [];

const offeredOverlays = () => childrenOf($("overlays")).map((button) => button.dataset.overlay);

function verdict({ sound, finishable, softlock_free: isSafe, cause }) {
  const [tone, words] = sound
    ? ["good", "Proven: winnable, no softlock"]
    : finishable === false
      ? ["bad", "Cannot be won"]
      : isSafe === false
        ? ["bad", "The player can get stuck"]
        : isSafe
          ? ["bad", "Unsound: see the warnings"]
          : ["warn", "Undecided"];
  return [
    html("p", { class: `verdict ${tone}` }, glyph(tone), words),
    cause && html("p", {}, cause),
  ];
}

function summarise() {
  const locks = [...sheet.doors, ...sheet.portals].filter(
    (door) =>
      door.spends ||
      [door.forward, door.back].some((needs) => needs !== "always" && needs !== "never"),
  );
  const figures = [[`${sheet.width} × ${sheet.height}`, "tiles"]];
  if (sheet.rooms.length) {
    const count = (number, noun) => [number.toLocaleString("en"), noun + (number === 1 ? "" : "s")];
    figures.unshift(
      count(sheet.rooms.length, "room"),
      ...(sheet.floors.length ? [count(sheet.floors.length, "floor")] : []),
      count(locks.length, "lock"),
      count(sheet.generator.attempts, "attempt"),
    );
  }
  fill(
    $("summary"),
    verdict(sheet.verdict),
    html(
      "ul",
      { class: "figures" },
      figures.map(([number, noun]) => html("li", {}, html("strong", {}, number), noun)),
    ),
  );
  fill(
    $("legend"),
    Object.entries(sheet.legend).map(([heading, entries]) =>
      html(
        "section",
        {},
        html("h2", {}, heading),
        entries.map(({ icon, label }) => html("p", {}, iconElement(icon), label)),
      ),
    ),
  );
  const warnings = [
    ...sheet.faults,
    ...sheet.warnings.map((message) => ({ message, warning: true })),
  ];
  fill(
    $("warnings"),
    warnings.length ? faultItems(warnings) : html("li", { class: "quiet" }, "There are none."),
  );
  $("panes").lastElementChild.textContent = warnings.length
    ? `Warnings (${warnings.length})`
    : "Warnings";
  const offered = Object.keys(OVERLAYS).filter(
    (name) =>
      (name !== "trap" || sheet.verdict.softlock_free === false) &&
      (sheet.rooms.length || !["depth", "paths"].includes(name)),
  );
  if (offered.join() !== offeredOverlays().join()) {
    fill(
      $("overlays"),
      offered.map((name) =>
        html(
          "button",
          { "data-overlay": name, onclick: () => go({ overlay: name }) },
          OVERLAYS[name].title,
        ),
      ),
    );
  }
}

function roomFacts(room, more = {}) {
  const facts = {
    Role: room.role,
    Area: room.area,
    Floor: sheet.floors.length ? (room.floor ?? 0) : null,
    Depth: room.depth,
    Path: room.path,
    Node: room.node !== room.role && room.node,
    ...more,
  };
  const rows = Object.entries(facts).filter(([, value]) => value || value === 0);
  return [
    html("h3", {}, room.template, html("span", { class: "quiet" }, ` · room ${room.id}`)),
    html(
      "dl",
      { class: "facts" },
      rows.map(([name, value]) => [
        html("dt", { class: name in more ? "long" : null }, name),
        html("dd", {}, value),
      ]),
    ),
  ];
}

function select(room, reveal = false) {
  selected = room && { room, outline: sheet.outline(room) };
  planPane.select(room?.id);
  viewport.repaint();
  if (!room)
    return fill(
      $("selection"),
      html("p", { class: "quiet" }, "Click a room, on the map or in the plan."),
    );
  if (reveal) viewport.camera.reveal(...sheet.middle(room));
  const things = sheet.entities.filter(
    (entity) => entity.room === room.id && entity.kind !== "marker",
  );
  fill(
    $("selection"),
    roomFacts(room, {
      Laid: [room.mirror && "mirrored", room.turn && `turned ${room.turn}°`]
        .filter(Boolean)
        .join(", "),
      Tags: room.tags?.join(", "),
      Data: room.data && JSON.stringify(room.data),
      Portals: sheet.portals
        .filter(({ rooms }) => rooms.includes(room.id))
        .map(({ id, kind, rooms: [a, b] }) => `${kind} ${id}, ${a === room.id ? `to room ${b}` : `from room ${a}`}`)
        .join("; "),
      Holds: [...new Set(things.map((thing) => thing.name))].join(", "),
    }),
  );
}

function showPane(name) {
  press($("panes"), "pane", name);
  for (const { dataset } of childrenOf($("panes")))
    $(dataset.pane).toggleAttribute("hidden", dataset.pane !== name);
  planPane.camera.measure();
}

function unhover() {
  hovered = null;
  $("tip").hidden = true;
  viewport.repaint();
}

export const levelView = {
  async show({ sheet: newest, isRecipe, faults }, signal) {
    if (newest !== sheet) {
      const isEdit = newest.seed === sheet?.seed;
      planPane.camera.isUserSet &&= isEdit;
      [sheet, overlay] = [newest, {}];
      summarise();
      unhover();
      select(isEdit ? sheet.rooms[selected?.room.place] : undefined);
    }
    $("selection").hidden = !sheet.rooms.length;
    if (!isRecipe && !$("plan").hasAttribute("hidden")) showPane("legend");
    const faulty = new Set(faults.filter((fault) => !fault.warning).map((fault) => fault.room));
    blamed = sheet.rooms
      .filter((room) => faulty.has(room.template))
      .map((room) => sheet.outline(room));
    viewport.camera.show(sheet.box);
    planPane.camera.measure();
    const name = offeredOverlays().includes(address.overlay) ? address.overlay : "none";
    press($("overlays"), "overlay", name);
    const made = await OVERLAYS[name].make(sheet);
    signal.throwIfAborted();
    overlay = made;
    fill($("overlay-key"), overlay.key);
    viewport.repaint();
    if (isRecipe && planned !== sheet) {
      const diagram = await sheet.more("diagram");
      signal.throwIfAborted();
      planned = sheet;
      planPane.show(diagram);
      planPane.select(selected?.room.id);
    }
  },

  leave: unhover,

  paint(context) {
    sheet?.paint(context, {
      between() {
        overlay.paint?.(context);
        for (const outline of blamed) outlinedLine(context, outline, TRAP, 4);
        if (hovered) outlinedLine(context, hovered.outline, "#fffdf6", 1.5, "#0b0c1488");
        if (selected) outlinedLine(context, selected.outline, PLAY, 3);
      },
    });
    badges(context, overlay.labels?.() ?? []);
  },

  clicked: (x, y) => sheet && select(sheet.roomAt(x, y)),

  hovered(x, y, { offsetX, offsetY }) {
    const room = sheet?.roomAt(x, y);
    const thing = sheet?.entitiesAt.get(`${Math.floor(x)},${Math.floor(y)}`);
    if (!room) return unhover();
    if (room !== hovered?.room) {
      hovered = { room, outline: sheet.outline(room) };
      viewport.repaint();
    }
    const tip = $("tip");
    fill(
      tip,
      roomFacts(room, {
        Here: thing && (thing.kind === thing.name ? thing.name : `${thing.name} (${thing.kind})`),
      }),
    );
    tip.hidden = false;
    const beside = (at, size, most) => (at + 18 + size < most ? at + 18 : at - 12 - size);
    const { width, height } = viewport.camera;
    tip.style.translate = `${beside(offsetX, tip.offsetWidth, width)}px ${beside(offsetY, tip.offsetHeight, height)}px`;
  },

  key(event) {
    const by = { ",": -1, ".": 1 }[event.key];
    if (!sheet) return false;
    if (by)
      select(
        sheet.rooms.at(((selected?.room.place ?? (by > 0 ? -1 : 0)) + by) % sheet.rooms.length),
        true,
      );
    else if (event.key === "Escape") select(undefined);
    else if (event.key === "o") {
      const names = offeredOverlays();
      go({ overlay: names[(names.indexOf(address.overlay) + 1) % names.length] });
    } else return (event.target === $("plan") ? planPane : viewport).camera.key(event);
    return true;
  },
};

$("map").addEventListener("pointerleave", unhover);
$("map").addEventListener("pointerdown", unhover);
for (const button of childrenOf($("panes"))) button.onclick = () => showPane(button.dataset.pane);
showPane("plan");
