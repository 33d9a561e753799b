// What a game has changed: on the map, and in the panel beside it.

import { dotsKey } from "./aim.js";
import { showControls } from "./bindings.js";
import { $, fill, html } from "./dom.js";
import { iconElement } from "./icons.js";
import { doorSpot } from "./sheet.js";
import { paintedGates } from "./switches.js";
import { badges, viewport } from "./viewport.js";

const MOST_NEWS = 100;
/** Tiles from a padlock to the middle of its door or portal. */
const LOCK_REACH = 1.9;
const LOCK_LABEL = /^(spends [^,]+)?(?:, )?(?:needs (.+))?$/;

export class Progress {
  #taken;
  #paid;
  #gates;

  /** `turn` has the `state`, and what the player has `held`, `met` and `moves`. */
  constructor(sheet, turn) {
    const { taken, opened } = turn.state;
    this.sheet = sheet;
    this.turn = turn;
    this.#taken = new Set(taken.map(String));
    this.#paid = [
      ...sheet.doors.filter(({ id }) => opened.includes(String(id))).map(doorSpot),
      ...sheet.portals
        .filter(({ id }) => opened.includes(`portal ${id}`))
        .flatMap((portal) => [portal.from, portal.to]),
      ...opened.map((name) => sheet.locks[name]).filter(Boolean),
    ];
    this.#gates = paintedGates(sheet, turn.state.on, (gate) =>
      !turn.met.includes(gate.text) ? "shut" : this.#isToPay(gate) ? "locked" : "open",
    );
  }

  /** Fill the panel. `news` is all that has happened, oldest first. */
  show(news) {
    const { state, held, moves } = this.turn;
    const chip = ([name, count]) => {
      const labels = [name, `${name} switch`, `${name} switch (once)`];
      const sign = this.sheet.signs.find(({ label }) => labels.includes(label));
      const words = state.on.includes(name) ? " is on" : count > 1 ? ` × ${count}` : "";
      return html("li", {}, sign && iconElement(sign.icon, 16), name + words);
    };
    fill($("held"), Object.entries(held).map(chip));
    const newest = news.slice(-MOST_NEWS).reverse();
    fill(
      $("news"),
      newest.map((line) => html("li", {}, line)),
    );
    showControls(this.sheet, moves);
    fill($("map-key"), this.sheet.movement.view === "side" && dotsKey(moves));
    viewport.repaint();
  }

  /** `figures` paints what moves over the map, and is under its labels. */
  paint(context, figures) {
    this.sheet.paint(context, {
      between: () => this.#gates.paint(context),
      gone: (sign, spot) => this.#isGone(sign, spot),
    });
    figures();
    badges(context, this.#gates.labels());
  }

  #isPaid([x, y]) {
    return this.#paid.some(([a, b]) => Math.hypot(a - x, b - y) < LOCK_REACH);
  }

  #isToPay({ spends, tiles }) {
    return spends && !tiles.some((tile) => this.#isPaid(tile));
  }

  /** An item goes when it is taken, and a padlock when it no longer stops the player. */
  #isGone({ kind, label }, spot) {
    if (kind === "thing") return this.#taken.has(String(spot));
    const lock = kind === "lock" && LOCK_LABEL.exec(label);
    if (!lock) return false;
    const [, spends, needs] = lock;
    return (!spends || this.#isPaid(spot)) && (!needs || this.turn.met.includes(needs));
  }
}
