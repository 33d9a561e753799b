// The jumps of one turn in side view: a dot for each landing, and the one that is aimed at.

import { arc } from "./avatar.js";
import { MOVES } from "./bindings.js";
import { html } from "./dom.js";
import { PLAY } from "./overlays.js";
import { outlinedLine, route } from "./viewport.js";

const furtherMoves = ({ uses }) => uses.filter((move) => move in MOVES);

/** What the dots mean, for a player who has these further moves. */
export function dotsKey(moves) {
  const entry = (colour, words) => {
    const dot = html("span", { class: "dot" });
    dot.style.background = colour;
    return html("span", {}, dot, words);
  };
  return [
    entry(PLAY, "A jump lands here: click it, or press Space"),
    moves.map((move) => entry(MOVES[move].colour, `needs ${MOVES[move].noun}`)),
  ];
}

export class Aim {
  /** The choice that is aimed at, if any. */
  target = undefined;
  #from;
  #jumps;

  constructor({ state, choices }) {
    this.#from = state.at;
    this.#jumps = choices
      .filter((choice) => !choice.key)
      .sort((a, b) => a.after.at[0] - b.after.at[0] || a.after.at[1] - b.after.at[1]);
  }

  get words() {
    const nouns = furtherMoves(this.target).map((move) => MOVES[move].noun);
    const needs = nouns.length ? `Needs ${nouns.join(" and ")} · ` : "";
    return `${needs}Arrows choose a landing · Space leaps · Esc cancels`;
  }

  /** Aim at the highest landing ahead, and of those the nearest; on the flat, the furthest. */
  begin(facing, move = undefined) {
    const [x, y] = this.#from;
    const fitting = this.#jumps.filter(({ uses }) => (move ? uses.includes(move) : !uses.length));
    const options = fitting.length || move ? fitting : this.#jumps;
    this.target = best(options, ([a, b]) => {
      const [ahead, rise] = [(a - x) * facing, y - b];
      return (ahead >= 0 ? 1e6 : 0) + rise * 100 + (rise > 0 ? -ahead : ahead);
    });
  }

  /** Go to the next landing to the right (1) or the left (-1). */
  along(by) {
    this.target = this.#jumps.at((this.#jumps.indexOf(this.target) + by) % this.#jumps.length);
  }

  /** Go to the nearest landing that is higher (1) or lower (-1). */
  upward(by) {
    const [x, y] = this.target.after.at;
    const options = this.#jumps.filter(({ after: { at } }) => (y - at[1]) * by > 0);
    this.target = best(options, ([a, b]) => -Math.hypot(a - x, b - y)) ?? this.target;
  }

  paint(context) {
    if (this.target) outlinedLine(context, route(arc(this.#from, this.target.tiles)), PLAY, 3);
    for (const jump of this.#jumps) {
      const [dot, [x, y]] = [new Path2D(), jump.after.at];
      const radius = jump === this.target ? 0.24 : this.target ? 0.1 : 0.06;
      dot.arc(x + 0.5, y + 0.5, radius, 0, 2 * Math.PI);
      const colour = MOVES[furtherMoves(jump).at(-1)]?.colour ?? PLAY;
      outlinedLine(context, dot, colour, this.target ? 4 : 3);
    }
  }
}

const best = (jumps, worth) =>
  jumps.reduce((a, b) => (worth(b.after.at) > worth(a.after.at) ? b : a), jumps[0]);
