import assert from "node:assert/strict";
import { test } from "node:test";

import { meets, passable } from "latchwork/rules";

const NEED = "rope or (gem >= 2 and not lever)";
/** @type {any} */
const level = {
  requirements: {
    [NEED]: {
      any: [{ has: "rope", count: 1 }, { all: [{ has: "gem", count: 2 }, { off: "lever" }] }],
    },
    constructor: { has: "constructor", count: 1 },
  },
};

test("what is held may be a list, a set, a map or an object", () => {
  for (const held of [
    ["gem", "gem"],
    new Set(["rope"]),
    new Map([["gem", 2]]),
    { gem: 2, lever: false },
  ]) {
    assert(meets(level, NEED, held));
  }
  for (const held of [["gem"], new Map([["rope", 0]]), { gem: 2, lever: true }]) {
    assert(!meets(level, NEED, held));
  }
  assert(!meets(level, "constructor", {}));
});

test("a requirement with no data is refused", () => {
  assert.throws(() => meets(level, "lamp", ["lamp"]), /latchwork convert/);
});

test("a door has a way, and is paid for once", () => {
  /** @type {any} */
  const door = { forward: "always", back: "never", spends: "key" };
  assert(passable(level, door, ["key"]));
  assert(passable(level, door, [], { opened: true }));
  assert(!passable(level, door, []));
  assert(!passable(level, door, ["key"], { forward: false }));
});
