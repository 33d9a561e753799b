// The kit view: every room, by role, with its doors and its warnings; and then the chunks.

import { ask, url } from "./api.js";
import { $, childrenOf, counted, fill, html } from "./dom.js";
import { chunkName } from "./facts.js";
import { faultItem, faultItems, shortPath } from "./faults.js";

const WARNED = "With warnings";
const TILE = 15; // Pixels, so that rooms can be compared in size.

const withCounts = (counts) =>
  Object.entries(counts).map(([name, count]) => (count > 1 ? `${count} × ${name}` : name));

function doorSummary({ doors, rules }) {
  const total = Object.values(doors).reduce((sum, count) => sum + count, 0);
  const isUndrawn = !total && rules.includes("doors anywhere");
  const title = withCounts(doors).join("\n");
  return !isUndrawn && html("span", { title }, `${counted(total, "door")} · `);
}

/** The card of a room or a chunk. It is found by its `words`. */
function card({ name, width, height, file, line }, words, picture, details) {
  const size = html("span", { class: "quiet" }, `${width} × ${height}`);
  const caption = html(
    "div",
    { class: "caption" },
    html("div", { class: "row" }, html("h3", {}, name), size),
    file && html("p", { class: "quiet", title: file }, shortPath(file, line)),
    details,
  );
  return html(
    "li",
    { "data-words": words.join(" ").toLowerCase() },
    html("article", { class: "card" }, html("div", { class: "picture" }, picture), caption),
  );
}

function roomCard(room, faults, revision) {
  const { name, role, width, height, variants, rules, tags, chunks, data } = room;
  const picture = html("img", {
    src: url("room", { name, revision }),
    alt: `The room ${name}`,
    loading: "lazy",
    width: width * TILE,
    height: height * TILE,
  });
  const chips = [...rules, ...tags.map((tag) => `#${tag}`)].map((text) => html("li", {}, text));
  const warnings = faults.map((fault) => faultItem(fault, true));
  const patches = withCounts(chunks).join(", ");
  return card(room, [name, role, ...tags, ...Object.keys(chunks)], picture, [
    html("p", { class: "quiet" }, doorSummary(room), counted(variants, "variant")),
    patches && html("p", { class: "quiet" }, `Chunks: ${patches}`),
    data && html("p", { class: "quiet" }, `Data: ${JSON.stringify(data)}`),
    chips.length > 0 && html("ul", { class: "chips" }, chips),
    warnings.length > 0 && html("ul", { class: "faults" }, warnings),
  ]);
}

const chunkCard = (chunk) =>
  card({ ...chunk, name: chunkName(chunk) }, ["chunk", chunk.name], html("pre", {}, chunk.map));

const section = (title, cards) =>
  html(
    "section",
    {},
    html("h2", {}, `${title} · ${cards.length}`),
    html("ul", { class: "cards" }, cards),
  );

function filter() {
  const words = $("find").value.toLowerCase().split(/\s+/);
  for (const group of childrenOf($("rooms"))) {
    const cards = childrenOf(group.querySelector(".cards"));
    for (const each of cards)
      each.hidden = !words.every((word) => each.dataset.words.includes(word));
    group.hidden = cards.every((each) => each.hidden);
  }
}

export const kitView = {
  needsNoLevel: true,

  async show({ revision }, signal) {
    const { rooms, chunks, faults } = await ask(url("kit"), { signal });
    const byRoom = Map.groupBy(faults, (fault) => fault.room);
    const byRole = [...Map.groupBy(rooms, (room) => (byRoom.has(room.name) ? WARNED : room.role))];
    const rank = (role) => ["goal", "start", "room", WARNED].indexOf(role);
    byRole.sort(([a], [b]) => rank(b) - rank(a));
    const counts = [
      counted(rooms.length, "room"),
      chunks.length && counted(chunks.length, "chunk"),
      faults.length ? counted(faults.length, "warning") : "no warnings",
    ];
    fill($("kit-summary"), counts.filter(Boolean).join(", "));
    fill($("kit-faults"), faultItems(byRoom.get(undefined) ?? []));
    const cardOf = (room) => roomCard(room, byRoom.get(room.name) ?? [], revision);
    fill(
      $("rooms"),
      byRole.map(([role, all]) => section(role === "room" ? "Ordinary" : role, all.map(cardOf))),
      [...Map.groupBy(chunks, (chunk) => chunk.name)].map(([name, all]) =>
        section(`Chunk ${name}`, all.map(chunkCard)),
      ),
    );
    filter();
  },
};

$("find").oninput = filter;
