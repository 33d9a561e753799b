// The rules of play in top view. They move the player as the proof does, so every level can be won.

import { meets, passable } from "latchwork/rules";

/**
 * @import { Door, Level, Portal } from "latchwork"
 * @typedef {[number, number]} Tile
 */

const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };

/** @type {(a: Tile, b: Tile) => boolean} */
const same = (a, b) => a[0] === b[0] && a[1] === b[1];

export class Play {
  news = "Find the way to the star.";
  /** @type {Map<string, number>} The items carried and the switches that are on. */
  held = new Map();
  /** @type {Set<Door | Portal>} */
  opened = new Set();

  /** @param {Level} level */
  constructor(level) {
    this.level = level;
    this.things = new Set(level.entities);
    const [start] = level.entities.filter((thing) => thing.kind === "start");
    /** @type {Tile} */
    this.player = [start.x, start.y];
    for (const item of level.has ?? []) this.#add(item, 1);
  }

  get won() {
    return this.#thingHere()?.kind === "goal";
  }

  /** @param {keyof typeof STEPS} direction */
  walk(direction) {
    /** @type {Tile} */
    const tile = [this.player[0] + STEPS[direction][0], this.player[1] + STEPS[direction][1]];
    const [here, ground] = [this.player, tile].map(
      ([x, y]) => this.level.terrain[this.level.tiles[y][x]],
    );
    if (
      ground.solid ||
      ground.deadly ||
      [here.way, ground.way].some((way) => way && way !== direction)
    )
      return;
    if (!meets(this.level, ground.needs, this.held)) {
      this.news = `Needs: ${ground.needs}.`;
      return;
    }
    const door = this.#doorAt(tile);
    if (door && door !== this.#doorAt(this.player) && !this.#pass(door, direction === door.facing))
      return;
    this.#enter(tile);
    const pit = this.level.portals?.find((portal) => portal.forced && same(portal.from, tile));
    if (pit) this.travel();
  }

  /** Take the portal that the player stands on. */
  travel() {
    const portal = this.level.portals?.find(
      ({ from, to }) => same(from, this.player) || same(to, this.player),
    );
    if (!portal) return;
    const forward = same(portal.from, this.player);
    if (!this.#pass(portal, forward)) return;
    this.news = `You take the ${portal.kind}.`;
    this.#enter(forward ? portal.to : portal.from);
  }

  /** Flip the switch that the player stands on. */
  pull() {
    const thing = this.#thingHere();
    if (thing?.kind !== "switch") return;
    const turnsOn = !this.held.get(thing.name) || Boolean(this.level.once?.includes(thing.name));
    this.held.set(thing.name, Number(turnsOn));
    this.news = `The ${thing.name} switch is ${turnsOn ? "on" : "off"}.`;
  }

  /**
   * Pay for a door or portal and give true, or else say what stops the player.
   * @param {Door | Portal} passage
   * @param {boolean} forward
   */
  #pass(passage, forward) {
    const opened = this.opened.has(passage);
    if (!passable(this.level, passage, this.held, { forward, opened })) {
      const need = forward ? passage.forward : passage.back;
      const missing = meets(this.level, need, this.held) ? passage.spends : need;
      this.news = need === "never" ? "It opens from the other side." : `Needs: ${missing}.`;
      return false;
    }
    if (passage.spends && !opened) this.#add(passage.spends, -1);
    this.opened.add(passage);
    return true;
  }

  /** @param {Tile} tile */
  #enter(tile) {
    this.player = tile;
    const thing = this.#thingHere();
    if (thing?.kind === "goal") this.news = "You win!";
    if (thing?.kind !== "item") return;
    this.things.delete(thing);
    this.#add(thing.name, 1);
    this.news = `You find: ${thing.name}.`;
  }

  /** @type {(item: string, count: number) => void} */
  #add = (item, count) => this.held.set(item, (this.held.get(item) ?? 0) + count);

  /** @param {Tile} tile */
  #doorAt(tile) {
    return this.level.doors.find((door) => door.tiles.some((own) => same(own, tile)));
  }

  #thingHere() {
    return [...this.things].find((thing) => same([thing.x, thing.y], this.player));
  }
}
