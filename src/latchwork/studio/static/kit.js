// The kit view: every room, by role, with its doors and its warnings.

import { ask, url } from "./api.js";
import { $, childrenOf, counted, fill, html } from "./dom.js";
import { faultItem, faultItems, shortPath } from "./faults.js";

const WARNED = "With warnings";
const TILE = 15; // Pixels, so that rooms can be compared in size.

function doorSummary({ doors, rules }) {
  const names = Object.entries(doors).map(([door, count]) =>
    count > 1 ? `${count} × ${door}` : door,
  );
  const total = Object.values(doors).reduce((sum, count) => sum + count, 0);
  const isUndrawn = !total && rules.includes("doors anywhere");
  return !isUndrawn && html("span", { title: names.join("\n") }, `${counted(total, "door")} · `);
}

function card(room, faults, revision) {
  const { name, width, height, variants, file, line, rules, tags } = room;
  const src = url("room", { name, revision });
  const picture = html("img", {
    src,
    alt: `The room ${name}`,
    loading: "lazy",
    width: width * TILE,
    height: height * TILE,
  });
  return html(
    "li",
    { "data-words": [name, room.role, ...tags].join(" ").toLowerCase() },
    html(
      "article",
      { class: faults.length ? "card warned" : "card" },
      html("div", { class: "picture" }, picture),
      html(
        "div",
        { class: "caption" },
        html(
          "div",
          { class: "row" },
          html("h3", {}, name),
          html("span", { class: "quiet" }, `${width} × ${height}`),
        ),
        html(
          "p",
          { class: "quiet" },
          doorSummary(room),
          counted(variants, "variant"),
          file && [html("br"), html("span", { title: file }, shortPath(file, line))],
        ),
        rules.length + tags.length > 0 &&
          html(
            "ul",
            { class: "chips" },
            [...rules, ...tags.map((tag) => `#${tag}`)].map((text) => html("li", {}, text)),
          ),
        faults.length > 0 &&
          html(
            "ul",
            { class: "faults" },
            faults.map((fault) => faultItem(fault, true)),
          ),
      ),
    ),
  );
}

function filter() {
  const words = $("find").value.toLowerCase().split(/\s+/);
  for (const section of childrenOf($("rooms"))) {
    const cards = childrenOf(section.querySelector(".cards"));
    for (const each of cards)
      each.hidden = !words.every((word) => each.dataset.words.includes(word));
    section.hidden = cards.every((each) => each.hidden);
  }
}

export const kitView = {
  needsNoLevel: true,

  async show({ revision }, signal) {
    const { rooms, faults } = await ask(url("kit"), { signal });
    const byRoom = Map.groupBy(faults, (fault) => fault.room);
    const byRole = [...Map.groupBy(rooms, (room) => (byRoom.has(room.name) ? WARNED : room.role))];
    const rank = (role) => ["goal", "start", "room", WARNED].indexOf(role);
    byRole.sort(([a], [b]) => rank(b) - rank(a));
    fill(
      $("kit-summary"),
      `${counted(rooms.length, "room")}, ${faults.length ? counted(faults.length, "warning") : "no warnings"}`,
    );
    fill($("kit-faults"), faultItems(byRoom.get(undefined) ?? []));
    fill(
      $("rooms"),
      byRole.map(([role, members]) =>
        html(
          "section",
          {},
          html("h2", {}, `${role === "room" ? "Ordinary" : role} · ${members.length}`),
          html(
            "ul",
            { class: "cards" },
            members.map((room) => card(room, byRoom.get(room.name) ?? [], revision)),
          ),
        ),
      ),
    );
    filter();
  },
};

$("find").oninput = filter;
