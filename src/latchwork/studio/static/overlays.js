// What can be laid over the map. For a sheet, each overlay may give `paint`, `labels`, a `key`,
// its `facts` about a room, and the signs that are `gone`.

import { viewport, outlinedLine, route } from "./viewport.js";
import { counted, html } from "./dom.js";
import { chunkName } from "./facts.js";
import { doorSpot, unpacked } from "./sheet.js";
import { switchesOf, switchOverlay } from "./switches.js";
import { playOverlay } from "./walkthrough.js";

export const PLAY = "#1f6fff";
export const TRAP = "#e8431f";
const AREA = "#5b3fa8";
const PLAIN_ROLES = ["room", "corridor", "start", "goal"];
const DIMMED = [21, 24, 36, 150];
const LABEL_SCALE = 3; // Pixels to a tile from which each room has space for a label.
// Light to dark, so that it reads the same to every kind of colour vision.
const RAMP = [
  [250, 236, 140],
  [140, 208, 140],
  [52, 160, 160],
  [52, 100, 160],
  [62, 36, 110],
];

function ramp(share) {
  const place = share * (RAMP.length - 1);
  const [low, high] = [RAMP[Math.floor(place)], RAMP[Math.ceil(place)]];
  return [...low.map((part, n) => part + (high[n] - part) * (place % 1)), 225];
}

function rampKey(title, first, last) {
  const bar = html("span", { class: "ramp" });
  bar.style.background = `linear-gradient(to right, ${RAMP.map((colour) => `rgb(${colour})`)})`;
  return [html("strong", {}, title), first, bar, last];
}

/** A painter that gives each tile the colour at its value in `cells`, if there is one. */
function tint({ width, height, box }, cells, colours) {
  const pixels = new ImageData(width, height);
  cells.forEach((value, n) => colours[value] && pixels.data.set(colours[value], 4 * n));
  const image = new OffscreenCanvas(width, height);
  image.getContext("2d").putImageData(pixels, 0, 0);
  return (context) => {
    context.imageSmoothingEnabled = false;
    context.drawImage(image, ...box);
  };
}

const whenZoomedIn = (labels) => () => (viewport.camera.scale >= LABEL_SCALE ? labels : []);

/** Beside a room's middle if a landmark stands there. */
function labelSpot(sheet, room) {
  const [x, y] = sheet.middle(room);
  const crowded = sheet.landmarks.some(({ spots }) =>
    spots.some(([a, b]) => Math.hypot(a - x, b - y) < 2),
  );
  return [x, crowded ? y + 2 : y];
}

function depth(sheet) {
  const rooms = sheet.rooms.filter((room) => room.depth !== undefined);
  if (!rooms.length) return { key: "This layout's rooms have no depth." };
  const deepest = rooms.reduce((most, room) => Math.max(most, room.depth), 0);
  const colours = sheet.rooms.map(
    (room) => room.depth !== undefined && ramp(room.depth / (deepest || 1)),
  );
  const oneWay = ", as if none were one-way. In brackets: the doors to walk";
  const text = ({ id, depth }) => (id in sheet.walks ? `${depth} (${sheet.walks[id]})` : depth);
  return {
    paint: tint(sheet, sheet.owners, colours),
    labels: whenZoomedIn(rooms.map((room) => ({ at: labelSpot(sheet, room), text: text(room) }))),
    key: [
      rampKey("Depth", "0", String(deepest)),
      html("p", {}, `Doors from the start${Object.keys(sheet.walks).length ? oneWay : ""}.`),
    ],
  };
}

function paths(sheet) {
  const rooms = new Map(sheet.rooms.map((room) => [room.id, room]));
  const [main, lit] = [new Set(sheet.main_path), new Set()];
  const [wide, thin] = [new Path2D(), new Path2D()];
  const passages = [...sheet.doors, ...sheet.portals];
  passages.forEach((passage, number) => {
    const [a, b] = passage.rooms.map((id) => rooms.get(id));
    const [near, far] = passage.tiles ? Array(2).fill(doorSpot(passage)) : [passage.from, passage.to];
    (main.has(number) ? wide : thin).addPath(
      route([sheet.middle(a), near, far, sheet.middle(b)], (n) => n === 2),
    );
    if (main.has(number)) lit.add(a).add(b);
  });
  const dim = tint(
    sheet,
    sheet.owners,
    sheet.rooms.map((room) => !room.path && !lit.has(room) && DIMMED),
  );
  const firsts = new Map(
    sheet.rooms
      .toReversed()
      .filter((room) => room.path)
      .map((room) => [room.path, room]),
  );
  return {
    paint(context) {
      dim(context);
      if (viewport.camera.scale >= 2) outlinedLine(context, thin, "#fffdf6", 1.2, "#0b0c1466");
      outlinedLine(context, wide, PLAY, 4);
    },
    labels: () => [...firsts].map(([text, room]) => ({ at: sheet.middle(room), text })),
    key: passages.length
      ? `The thick line is the shortest way to the goal, ignoring locks: ${main.size} doors${sheet.portals.length ? " and portals" : ""}.`
      : "This map has no doors.",
  };
}

async function order(sheet) {
  const rounds = unpacked((await sheet.more("opening")).rounds, sheet.owners.length);
  const last = rounds.reduce((most, round) => Math.max(most, round), -1);
  if (last < 0) return { key: "The order is past the limit of the prover's budget." };
  const colours = Array.from({ length: last + 1 }, (_, round) => ramp(round / (last || 1)));
  const roundAt = ([x, y]) => rounds[y * sheet.width + x];
  // A room is labelled with the round in which it is first entered.
  const labels = sheet.rooms.flatMap((room) => {
    const tiles = [...sheet.tilesOf(room)].filter((tile) => roundAt(tile) >= 0);
    const [x, y] = labelSpot(sheet, room);
    const rank = (tile) => roundAt(tile) * 1e4 + Math.hypot(tile[0] - x, tile[1] - y);
    const at = tiles.reduce((a, b) => (rank(b) < rank(a) ? b : a), tiles[0]);
    return at ? [{ at, text: roundAt(at) + 1 }] : [];
  });
  return {
    paint: tint(sheet, rounds, colours),
    labels: whenZoomedIn(last ? labels : []),
    key: last
      ? [
          rampKey("Rounds", "1", String(last + 1)),
          html("p", {}, "Each needs an item, key or switch from the round before."),
        ]
      : "All is open from the start.",
  };
}

const specialName = ({ sealed, role }) => (sealed ? "sealed" : !PLAIN_ROLES.includes(role) && role);

/** Each area's name in its most central room, and the role of each special room. */
function names(sheet) {
  const areas = [...Map.groupBy(sheet.rooms, (room) => room.area)].filter(([name]) => name);
  const central = (rooms) => {
    const [x, y] = doorSpot({ tiles: rooms.map((room) => sheet.middle(room)) });
    const away = (room) => Math.hypot(sheet.middle(room)[0] - x, sheet.middle(room)[1] - y);
    return sheet.middle(rooms.reduce((a, b) => (away(b) < away(a) ? b : a)));
  };
  const roles = sheet.rooms
    .filter(specialName)
    .map((room) => ({ at: labelSpot(sheet, room), text: specialName(room) }));
  const large = areas.map(([text, rooms]) => ({
    at: central(rooms),
    text,
    colour: AREA,
    raised: true,
  }));
  return {
    labels: () => [...large, ...roles],
    key: [areas.length > 0 && "Areas are in violet. ", roles.length > 0 && "Roles are in black."],
  };
}

function chunks(sheet) {
  const boxes = new Path2D();
  for (const { x, y, width, height } of sheet.chunks) boxes.rect(x, y, width, height);
  const labels = sheet.chunks.map((chunk) => ({
    at: [chunk.x + (chunk.width - 1) / 2, chunk.y + (chunk.height - 1) / 2],
    text: chunkName(chunk),
  }));
  return {
    paint: (context) => outlinedLine(context, boxes, AREA, 1.5),
    labels: () => (viewport.camera.scale >= 7 * LABEL_SCALE ? labels : []),
    key: `${counted(labels.length, "chunk")}. Point at one or zoom in for its name and its number.`,
  };
}

const hasRooms = (sheet) => sheet.rooms.length > 0;

/** One that has `suits` is offered only for the levels that it suits. */
export const OVERLAYS = {
  none: { title: "Rooms", make: () => ({}) },
  names: {
    title: "Names",
    make: names,
    suits: (sheet) => sheet.rooms.some((room) => room.area || specialName(room)),
  },
  chunks: { title: "Chunks", make: chunks, suits: (sheet) => sheet.chunks.length > 0 },
  depth: { title: "Depth", make: depth, suits: hasRooms },
  paths: { title: "Paths", make: paths, suits: hasRooms },
  switches: {
    title: "Switches",
    make: switchOverlay,
    suits: (sheet) => switchesOf(sheet).length > 0,
  },
  order: { title: "Opening order", make: order },
  walkthrough: { title: "Walkthrough", make: playOverlay("walkthrough", PLAY, "No play wins.") },
  trap: {
    title: "Losing play",
    make: playOverlay("trap", TRAP, "No play loses."),
    suits: (sheet) => sheet.verdict.softlock_free === false,
  },
};
