// The bar that runs, pauses and scrubs a list of steps: a replay's, or one of the prover's plays.

import { $, fill, glyph, slide, prefersReducedMotion } from "./dom.js";

let show, timer;
let [position, last] = [0, 0];
/** @type {(step: number) => number} */
let lasts = () => 0;

function run(running) {
  clearTimeout(timer);
  timer = null;
  fill($("run"), glyph(running ? "pause" : "run"));
  $("run").ariaLabel = running ? "Pause" : "Run";
  if (!running) return;
  // Steps that are briefer than a frame are taken several at a time.
  let [stride, wait] = [0, 0];
  while (wait < 16 && position + stride < last)
    wait += lasts(position + stride++) / Number($("speed").value);
  timer = setTimeout(() => {
    seek(position + stride);
    run(position < last);
  }, wait);
}

function seek(to) {
  position = Math.max(0, Math.min(last, to));
  slide($("position"), position);
  $("count").value = `${(position + 1).toLocaleString("en")} / ${(last + 1).toLocaleString("en")}`;
  show(position);
}

function toggle() {
  if (!timer && position === last) seek(0);
  run(!timer);
}

export const transport = {
  /**
   * Load `count` steps. `shown(step)` draws one, and `milliseconds(step)` is its duration.
   * They run from the start, or go on from a `place` that the bar had before.
   */
  load(count, shown, milliseconds, place = { step: 0, isRunning: !prefersReducedMotion() }) {
    [last, show, lasts] = [count - 1, shown, milliseconds];
    $("position").max = String(last);
    $("transport").hidden = false;
    seek(place.step);
    run(place.isRunning);
  },

  get isOpen() {
    return !$("transport").hidden;
  },

  /** One who was at the end stays there, however many steps are loaded next. */
  get place() {
    return { step: position === last ? Infinity : position, isRunning: Boolean(timer) };
  },

  pause: () => run(false),

  stopAt(to) {
    run(false);
    seek(to);
  },

  close() {
    run(false);
    $("transport").hidden = true;
  },

  key({ key }) {
    const to = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: last }[key];
    if (!this.isOpen) return false;
    if (key === " ") toggle();
    else if (to !== undefined) this.stopAt(to);
    return key === " " || to !== undefined;
  },
};

$("run").onclick = toggle;
$("step-back").onclick = () => transport.stopAt(position - 1);
$("step-on").onclick = () => transport.stopAt(position + 1);
$("position").oninput = () => transport.stopAt($("position").valueAsNumber);
