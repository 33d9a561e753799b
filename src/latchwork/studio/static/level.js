// The level view: the map with its overlays, and the inspector beside it.

import { address, go } from "./address.js";
import { ServerError } from "./api.js";
import { badges, viewport, outlinedLine } from "./viewport.js";
import { $, childrenOf, fill, html, press } from "./dom.js";
import { roomFacts, tileFacts } from "./facts.js";
import { citedIn, paintMarks } from "./marks.js";
import { OVERLAYS, PLAY, TRAP } from "./overlays.js";
import { PlanPane } from "./plan.js";
import { showFigures, showLegend, showWarnings } from "./summary.js";
import { flip, switchesOf } from "./switches.js";

const SWITCH_REACH = 10; // Pixels from a switch's middle at which a click still flips it.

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

function offerOverlays() {
  const offered = Object.keys(OVERLAYS).filter((name) => OVERLAYS[name].suits?.(sheet) ?? true);
  if (offered.join() === offeredOverlays().join()) return;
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

function select(room, reveal = false) {
  selected = room && { room, outline: sheet.outline(room) };
  planPane.select(room?.id);
  viewport.repaint();
  if (room && reveal) viewport.camera.reveal(...sheet.middle(room));
  fill(
    $("selection"),
    room
      ? roomFacts(sheet, room)
      : html("p", { class: "quiet" }, "Click a room, on the map or in the plan."),
  );
}

/** The selection stays only if the edit left that room in the level. */
function takeSheet(newest) {
  const isEdit = newest.seed === sheet?.seed;
  const kept = isEdit && selected && sheet.identity(selected.room);
  planPane.camera.isUserSet &&= isEdit;
  sheet = newest;
  setOverlay({});
  showFigures(sheet);
  showLegend(sheet);
  showWarnings(sheet);
  offerOverlays();
  unhover();
  select(sheet.rooms.find((room) => sheet.identity(room) === kept));
}

function setOverlay(made) {
  overlay = made;
  fill($("overlay-key"), overlay.key);
  viewport.repaint();
}

async function showOverlay(signal) {
  const name = offeredOverlays().includes(address.overlay) ? address.overlay : "none";
  press($("overlays"), "overlay", name);
  try {
    const made = await OVERLAYS[name].make(sheet);
    signal.throwIfAborted();
    setOverlay(made);
  } catch (error) {
    if (error instanceof ServerError && !signal.aborted)
      setOverlay({ key: "This overlay can be shown when the fault is mended." });
    throw error;
  }
}

async function showPlan(signal) {
  $("plan").classList.add("stale");
  const diagram = await sheet.more("diagram");
  signal.throwIfAborted();
  planned = sheet;
  $("plan").classList.remove("stale");
  showFigures(sheet, diagram);
  planPane.show(diagram);
  planPane.select(selected?.room.id);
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
    if (newest !== sheet) takeSheet(newest);
    $("selection").hidden = !sheet.rooms.length;
    if (!isRecipe && !$("plan").hasAttribute("hidden")) showPane("legend");
    const faulty = new Set(faults.filter((fault) => !fault.warning).map((fault) => fault.room));
    blamed = sheet.rooms
      .filter((room) => faulty.has(room.template))
      .map((room) => sheet.outline(room));
    viewport.camera.show(sheet.box);
    planPane.camera.measure();
    await Promise.all([showOverlay(signal), isRecipe && planned !== sheet && showPlan(signal)]);
  },

  leave: unhover,

  paint(context) {
    sheet?.paint(context, {
      gone: overlay.gone,
      between() {
        overlay.paint?.(context);
        for (const outline of blamed) outlinedLine(context, outline, TRAP, 4);
        if (hovered) outlinedLine(context, hovered.outline, "#fffdf6", 1.5, "#0b0c1488");
        if (selected) outlinedLine(context, selected.outline, PLAY, 3);
      },
    });
    badges(context, overlay.labels?.() ?? []);
    const messages = sheet?.faults.map((fault) => fault.message) ?? [];
    paintMarks(context, citedIn(sheet?.verdict.cause, ...messages));
  },

  clicked(x, y) {
    if (!sheet) return;
    const reach = Math.max(0.7, SWITCH_REACH / viewport.camera.scale);
    const hit = switchesOf(sheet).find((at) => Math.hypot(at.x + 0.5 - x, at.y + 0.5 - y) < reach);
    select(sheet.roomAround(x, y));
    if (!hit) return;
    flip(hit.name);
    go({ overlay: "switches" });
  },

  hovered(x, y, { offsetX, offsetY }) {
    const room = sheet?.roomAround(x, y);
    if (!room) return unhover();
    if (room !== hovered?.room) {
      hovered = { room, outline: sheet.outline(room) };
      viewport.repaint();
    }
    const tip = $("tip");
    fill(tip, tileFacts(sheet, room, [Math.floor(x), Math.floor(y)], overlay.facts?.(room)));
    tip.hidden = false;
    const beside = (at, size, most) => (at + 18 + size < most ? at + 18 : Math.max(0, at - 12 - size));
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
