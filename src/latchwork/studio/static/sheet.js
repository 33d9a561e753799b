// One level as the page knows it: how to paint it, and which room is where.

import { ask, ServerError, url } from "./api.js";
import { badges, viewport } from "./viewport.js";
import { $ } from "./dom.js";
import { Ground } from "./ground.js";
import { paintSigns } from "./icons.js";

const HEADROOM = 1; // Rows above the first, where the tops of its walls may stand.

/** Whether the user has asked for tile art or against it. Until then, a level's own art shows. */
let wantsArt = null;

/** A grid from its runs: a value, how often it repeats, and so on. */
export function unpacked(runs, size) {
  const cells = new Int32Array(size);
  for (let n = 0, at = 0; n < runs.length; n += 2) cells.fill(runs[n], at, (at += runs[n + 1]));
  return cells;
}

const holds = (box, x, y) =>
  x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

export class Sheet {
  #asked = new Map();
  #art = null;
  #bare = null;
  /** Whether the files have changed since it was made, so that the server may not have it. */
  isOutdated = false;

  /** `level` is the query that gave the data, by which more is asked about the same level. */
  constructor(data, level) {
    Object.assign(this, data);
    this.level = level;
    this.seed = data.seed;
    this.width = data.width;
    this.height = data.height;
    this.rooms = data.rooms;
    this.signs = data.signs;
    this.floors = data.floors;
    this.terrain = data.terrain;
    this.chunks = data.chunks;
    this.start = data.entities.find((entity) => entity.kind === "start");
    this.hasArt = data.has_art;
    this.box = [0, 0, data.width, data.height];
    this.owners = unpacked(data.owners, data.width * data.height);
    this.rooms.forEach((room, place) => {
      room.place = place;
    });
    const isFixed = (sign) => sign.kind === "door" || (!sign.landmark && !sign.is_item);
    this.ground = new Ground(data, data.signs.filter(isFixed));
    this.small = data.signs.filter((sign) => !sign.landmark && !isFixed(sign));
    this.landmarks = data.signs.filter((sign) => sign.landmark);
    this.entitiesAt = new Map(data.entities.map((entity) => [`${entity.x},${entity.y}`, entity]));
  }

  /** An endpoint's answer about this level, asked for once. */
  async more(endpoint) {
    if (!this.#asked.has(endpoint)) {
      if (this.isOutdated)
        throw new ServerError({ error: "bad_input", message: "A file changed." });
      const answer = ask(url(endpoint, {}, this.level));
      answer.catch(() => this.#asked.delete(endpoint));
      this.#asked.set(endpoint, answer);
    }
    return this.#asked.get(endpoint);
  }

  /** The ground with nothing on it but its doors. */
  get bareGround() {
    const doors = this.signs.filter((sign) => sign.kind === "door");
    return (this.#bare ??= new Ground({ ...this, ground: this.ground.layers }, doors));
  }

  get showsArt() {
    return wantsArt ?? this.hasArt;
  }

  /** Fetch the art if it is to be shown. A tileset may have changed when the level has not. */
  async loadArt() {
    $("art").ariaPressed = this.showsArt;
    if (this.showsArt) {
      const read = async (response) => createImageBitmap(await response.blob());
      this.#art = await ask(url("art", { headroom: HEADROOM }, this.level), { read });
    }
    viewport.repaint();
  }

  toggleArt() {
    wantsArt = !this.showsArt;
    return this.loadArt();
  }

  /** Paint the ground, then whatever `between` paints, then the things that are not `gone`. */
  paint(context, { between = undefined, gone = undefined } = {}) {
    if (this.showsArt && this.#art) {
      context.imageSmoothingEnabled = viewport.camera.scale * this.width < this.#art.width;
      context.drawImage(this.#art, 0, -HEADROOM, this.width, this.height + HEADROOM);
      context.imageSmoothingEnabled = true;
      paintSigns(
        context,
        this.ground.fixtures.filter((sign) => sign.kind !== "door"),
      );
    } else this.ground.paint(context);
    paintSigns(context, this.small, gone);
    between?.();
    paintSigns(context, this.landmarks, gone);
    badges(
      context,
      this.floors.map(({ x, y, width }, n) => ({
        at: [x + (width - 1) / 2, y - 0.5],
        text: `Floor ${n}`,
        raised: true,
      })),
    );
  }

  owner(x, y) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height
      ? this.owners[y * this.width + x]
      : -1;
  }

  roomAt(x, y) {
    return this.rooms[this.owner(Math.floor(x), Math.floor(y))];
  }

  /** As `roomAt`, but also on the solid tiles of a chunk or of a sealed room. */
  roomAround(x, y) {
    const [chunk] = this.chunksAt(x, y);
    const owns = (room) => room.id === chunk?.room || (room.sealed && holds(room, x, y));
    return this.roomAt(x, y) ?? this.rooms.find(owns);
  }

  chunksAt(x, y) {
    return this.chunks.filter((chunk) => holds(chunk, x, y));
  }

  terrainWithDataAt(x, y) {
    const cells = (kind) => (kind.cells ??= unpacked(kind.where, this.owners.length));
    return this.terrain.find((kind) => cells(kind)[y * this.width + x]);
  }

  /** What tells a room from the others, in this level and in an edit of it. Its id does not. */
  identity({ template, node, x, y }) {
    const isNamed = node && !/^room_\d+$/.test(node); // The planner only numbers its nodes.
    return JSON.stringify([template, isNamed ? node : [x - this.start.x, y - this.start.y]]);
  }

  *tilesOf(room) {
    const { place } = room;
    for (let y = room.y; y < room.y + room.height; y++) {
      for (let x = room.x; x < room.x + room.width; x++)
        if (this.owner(x, y) === place) yield [x, y];
    }
  }

  /** The tile of a room that is nearest to its middle. */
  middle(room) {
    const [x, y] = [room.x + (room.width - 1) / 2, room.y + (room.height - 1) / 2];
    const cost = (tile) => Math.hypot(tile[0] - x, tile[1] - y);
    const nearest = (tiles) => tiles.reduce((a, b) => (cost(b) < cost(a) ? b : a), tiles[0]);
    return (room.middle ??= nearest([...this.tilesOf(room)]) ?? [x, y]);
  }

  /** The edge of a room's floor. */
  outline(room) {
    const path = new Path2D();
    if (room.sealed) path.rect(room.x, room.y, room.width, room.height); // It may have no floor.
    for (const [x, y] of room.sealed ? [] : this.tilesOf(room)) {
      for (const [dx, dy] of [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ]) {
        if (this.owner(x + dx, y + dy) === room.place) continue;
        path.moveTo(x + (dx > 0), y + (dy > 0));
        path.lineTo(x + (dx >= 0), y + (dy >= 0));
      }
    }
    return path;
  }
}

/** The middle of a door's tiles. */
export const doorSpot = ({ tiles }) =>
  [0, 1].map((axis) => tiles.reduce((sum, tile) => sum + tile[axis], 0) / tiles.length);
