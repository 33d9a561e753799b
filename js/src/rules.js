// What a player may pass. It reads the level's `requirements`, and needs no Python.

import { BadInput } from "./errors.js";

/** @import { Door, Level, Portal, RequirementData } from "#schema" */

/**
 * The items carried and the switches that are on: names with one for each copy, or counts by name.
 * @typedef {readonly string[] | ReadonlySet<string> | ReadonlyMap<string, number | boolean> | Record<string, number | boolean>} Held
 */

/**
 * Whether a player meets one of a level's requirements, such as a terrain's `needs`.
 * @param {Level} level
 * @param {string | null | undefined} requirement
 * @param {Held} held
 * @returns {boolean}
 */
export function meets(level, requirement, held) {
  if (!requirement || requirement === "always") return true;
  if (requirement === "never") return false;
  if (!level.requirements || !Object.hasOwn(level.requirements, requirement)) {
    throw new BadInput(`the level has no data for "${requirement}"; \`latchwork convert\` adds it`);
  }
  return met(level.requirements[requirement], held);
}

/**
 * Whether a player can pass a door or portal, going `forward` from its first room or else back.
 * One that `spends` an item needs one, unless it was `opened` before. Nothing is taken from `held`.
 * @param {Level} level
 * @param {Door | Portal} passage
 * @param {Held} held
 * @param {{ forward?: boolean, opened?: boolean }} [options]
 * @returns {boolean}
 */
export function passable(level, passage, held, { forward = true, opened = false } = {}) {
  const canPay = opened || !passage.spends || count(held, passage.spends) > 0;
  return canPay && meets(level, forward ? passage.forward : passage.back, held);
}

/**
 * @param {RequirementData} need
 * @param {Held} held
 * @returns {boolean}
 */
function met(need, held) {
  if (need.all) return need.all.every((part) => met(part, held));
  if (need.any) return need.any.some((part) => met(part, held));
  if (need.off) return count(held, need.off) === 0;
  return count(held, need.has ?? "") >= (need.count ?? 1);
}

/**
 * @param {Held} held
 * @param {string} name
 */
function count(held, name) {
  if (held instanceof Map) return Number(held.get(name) ?? 0);
  if (Symbol.iterator in held) return [...held].filter((item) => item === name).length;
  return Object.hasOwn(held, name) ? Number(held[name]) : 0;
}
