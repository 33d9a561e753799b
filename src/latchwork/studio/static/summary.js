// What the inspector says of a whole level: its verdict, figures, legend and warnings.

import { $, counted, fill, glyph, html } from "./dom.js";
import { lockCount } from "./facts.js";
import { faultItems } from "./faults.js";
import { iconElement } from "./icons.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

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

/** Such as "Rooms: 3 carved, 2 sealed.", from the counts that are not 0. */
function breakdown(title, counts) {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.length > 0 && `${title}: ${parts.map(([kind, n]) => `${n} ${kind}`).join(", ")}. `;
}

/** The plan has a padlock for each of the map's, and one more wherever terrain bars a way. */
function locksOf(sheet, diagram) {
  const onMap = {
    "on doors": sum(sheet.doors.map(lockCount)),
    "on portals": sum(sheet.portals.map(lockCount)),
    "drawn in rooms": Object.keys(sheet.locks).length,
  };
  const shown = sum(Object.values(onMap));
  const planned = diagram?.edges.filter((edge) => edge.icon.length).length ?? 0;
  return { total: Math.max(shown, planned), kinds: { ...onMap, "by terrain": planned - shown } };
}

/** Call it again with the level's `diagram`, when that has come. */
export function showFigures(sheet, diagram = undefined) {
  const { rooms, floors, generator } = sheet;
  const locks = locksOf(sheet, diagram);
  const figure = (number, noun) => counted(number, noun).split(" ");
  const figures = [
    rooms.length && figure(rooms.length, "room"),
    floors.length && figure(floors.length, "floor"),
    rooms.length && figure(locks.total, "lock"),
    rooms.length && figure(generator.attempts, "attempt"),
    [`${sheet.width} × ${sheet.height}`, "tiles"],
  ].filter(Boolean);
  const count = (test) => rooms.filter(test).length;
  fill(
    $("summary"),
    verdict(sheet.verdict),
    html(
      "ul",
      { class: "figures" },
      figures.map(([number, noun]) => html("li", {}, html("strong", {}, number), noun)),
    ),
    html(
      "p",
      { class: "notes" },
      generator.plan && ["Plan: ", html("strong", {}, generator.plan), ". "],
      breakdown("Locks", locks.kinds),
      breakdown("Among the rooms", {
        "drawn as corridors": count((room) => room.role === "corridor" && !room.carved),
        carved: count((room) => room.carved),
        sealed: count((room) => room.sealed),
      }),
    ),
  );
}

export function showLegend({ legend }) {
  fill(
    $("legend"),
    Object.entries(legend).map(([heading, entries]) =>
      html(
        "section",
        {},
        html("h2", {}, heading),
        entries.map(({ icon, label }) => html("p", {}, iconElement(icon), label)),
      ),
    ),
  );
}

export function showWarnings({ faults, warnings }) {
  const all = [...faults, ...warnings.map((message) => ({ message, warning: true }))];
  fill(
    $("warnings"),
    all.length ? faultItems(all) : html("li", { class: "quiet" }, "There are none."),
  );
  $("panes").lastElementChild.textContent = all.length ? `Warnings (${all.length})` : "Warnings";
}
