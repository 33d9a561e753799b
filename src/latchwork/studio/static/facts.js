// What is said of a room that is selected, and of the tile under the pointer.

import { counted, html } from "./dom.js";

const isRequirement = (needs) => needs !== "always" && needs !== "never";

/** A passage that needs something else on each side has two locks. */
export const lockCount = ({ forward, back, spends }) =>
  [...new Set([forward, back])].filter((way) => (spends ? way !== "never" : isRequirement(way)))
    .length;

/** The parts that are there, with commas. The designer's `data` is written as JSON. */
const listed = (...parts) =>
  parts
    .filter(Boolean)
    .map((part) => (typeof part === "object" ? JSON.stringify(part) : part))
    .join(", ");

const lines = (texts) => texts.filter(Boolean).join("\n");

const thingText = ({ kind, name, facing, data }) =>
  listed(kind === name ? name : `${name} (${kind})`, facing && `facing ${facing}`, data);

/** A door or portal, as it is seen from one of its rooms. */
function passageText(passage, room) {
  const { rooms, forward, back, kind, spends, data } = passage;
  const [other, out, into] = rooms[0] === room.id ? [1, forward, back] : [0, back, forward];
  const name = passage.tiles ? `${kind ?? ""} door`.trim() : kind;
  return listed(
    `${name} ${out === "never" ? "from" : "to"} room ${rooms[other]}`,
    [out, into].includes("never") && "one way",
    isRequirement(out) && `needs ${out}`,
    isRequirement(into) && into !== out && `needs ${into} to come in`,
    spends && `spends ${spends}`,
    data,
  );
}

export const chunkName = ({ name, number }) => `${name} ${number}`;

/** A room's name and its facts. Those in `more` take a whole row each. */
function factList(sheet, room, more) {
  const walk = sheet.walks[room.id];
  const facts = {
    Role: listed(room.role, room.carved && "carved", room.sealed && "sealed"),
    Area: room.area,
    Floor: sheet.floors.length ? (room.floor ?? 0) : null,
    Depth: room.depth,
    Walk: walk && counted(walk, "door"),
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

export function roomFacts(sheet, room) {
  const own = (parts) => parts.filter((part) => part.room === room.id);
  const ways = (all) =>
    lines(all.filter((way) => way.rooms.includes(room.id)).map((way) => passageText(way, room)));
  const things = own(sheet.entities);
  const names = things.filter((thing) => thing.kind !== "marker").map((thing) => thing.name);
  const isPlain = (door) => !door.kind && !door.data && !lockCount(door);
  return factList(sheet, room, {
    Holds: listed(...new Set(names)),
    Doors: ways(sheet.doors.filter((door) => !isPlain(door))),
    Portals: ways(sheet.portals),
    Laid: listed(room.mirror && "mirrored", room.turn && `turned ${room.turn}°`),
    Tags: listed(...(room.tags ?? [])),
    Data: lines([listed(room.data), ...things.filter((thing) => thing.data).map(thingText)]),
    Chunks: listed(...own(sheet.chunks).map(chunkName)),
  });
}

/** `more` is the overlay's own facts about the room. */
export function tileFacts(sheet, room, [x, y], more) {
  const isHere = (tile) => tile[0] === x && tile[1] === y;
  const thing = sheet.entitiesAt.get(`${x},${y}`);
  const ways = [
    ...sheet.doors.filter((door) => door.tiles.some(isHere)),
    ...sheet.portals.filter((portal) => isHere(portal.from) || isHere(portal.to)),
  ];
  const terrain = sheet.terrainWithDataAt(x, y);
  return factList(sheet, room, {
    Here: lines([
      thing && thingText(thing),
      ...ways.map((way) => passageText(way, room)),
      terrain && listed(terrain.name, terrain.data),
    ]),
    Chunk: listed(...sheet.chunksAt(x, y).map(chunkName)),
    ...more,
  });
}
