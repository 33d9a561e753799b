// The play view. The server says which moves there are; this only lets the player choose among them.

import { address, go } from "./address.js";
import { Aim } from "./aim.js";
import { ask, url } from "./api.js";
import { Avatar } from "./avatar.js";
import { ACTIONS, MOVES } from "./bindings.js";
import { $, counted, fill, html } from "./dom.js";
import { citedIn, paintMarks } from "./marks.js";
import { Progress } from "./progress.js";
import { transport } from "./transport.js";
import { viewport } from "./viewport.js";

const MILLISECONDS_A_STEP = 90;
/** Pits may lead into one another for ever. */
const MOST_FORCED_TRIPS = 100;
const KEPT_GAMES = 8;
/** What an arrow says in side view when the server has no reason of its own. */
const NO_WAY = {
  left: "The way is blocked. Space aims a jump",
  right: "The way is blocked. Space aims a jump",
  up: "There is nothing to climb here. Space aims a jump",
  down: "There is no way down here",
};

const avatar = new Avatar();
let page, sheet, progress, aim;
/** Each level that was played, newest last: its `text`, its address, and its `turns`. */
let games = [];
/** The present game's turns, each with the `news` and the count of moves `made`. */
let turns = [];
let marks = [];
/** Keys are acted on in order, each once the server has answered the last. */
let queue = Promise.resolve();
let waiting = 0;

/** Say something, and mark the tiles that it cites or that it is about. */
function notify(words, tone = "", tiles = []) {
  fill($("notice"), words && html("span", { class: tone }, words));
  marks = [...citedIn(words), ...tiles.map((at) => ({ at }))];
  viewport.repaint();
}

function showTurn() {
  const turn = turns.at(-1);
  const { state, news, choices, made } = turn;
  progress = new Progress(sheet, turn);
  progress.show(turns.slice(-made - 1).flatMap((each) => each.news));
  aim = new Aim(turn);
  Object.assign($("map").dataset, { at: state.at, moves: made, aim: "" });
  if (state.won) notify(`You reached the goal in ${counted(made, "move")}`, "good");
  else if (news.length) notify(news.join(" · "));
  else if (choices.some(({ key }) => key === "enter")) notify("Enter goes through");
  else if (state.at_hand) notify(`F flips ${state.at_hand}`);
  else notify(state.on_wall ? "Holding the wall. Space aims a jump from it" : "");
}

function showAim() {
  $("map").dataset.aim = aim.target.tiles.join(" ");
  notify(aim.words);
}

/** Put the figure where the game is, with no walk. */
function resume() {
  transport.close();
  avatar.put(turns.at(-1).state.at, turns.at(-1).state);
  showTurn();
}

/** The turn that begins in a state. It rejects if the player has left the level meanwhile. */
async function turnIn(state) {
  const asked = sheet;
  const turn = await ask(url("play", {}, sheet.level), { body: JSON.stringify(state) });
  if (asked !== sheet) throw new DOMException("another level is shown", "AbortError");
  return turn;
}

/** Starting again is a turn like any other, so that it can be undone. */
async function restart() {
  const first = turns[0] ?? { ...(await turnIn(null)), news: [], made: 0 };
  if (turns.at(-1) !== first) turns.push(first);
  resume();
  avatar.closeUp();
}

/** A step and the falls through pits that it leads to are one move, which is undone as one. */
async function take({ tiles, after, news, is_trip: isTrip }, forcedTrips = 0) {
  aim.target = undefined;
  if (isTrip) avatar.put(after.at, after);
  else avatar.walk(tiles, after);
  const turn = await turnIn(after);
  const forced = turn.choices.find(({ key }) => key === "forced");
  if (forced && forcedTrips < MOST_FORCED_TRIPS)
    return take({ ...forced, news: [...news, ...forced.news] }, forcedTrips + 1);
  turns.push({ ...turn, news, made: turns.at(-1).made + 1 });
  return showTurn();
}

function act(action) {
  const { choices, refusals, obstacles, moves, state } = turns.at(-1);
  const [along, upward] = [{ left: -1, right: 1 }[action], { up: 1, down: -1 }[action]];
  const isSide = sheet.movement.view === "side" && !state.won;
  if (action === "restart") return restart();
  if (action === "undo" && turns.length > 1) turns.pop();
  if (action === "undo" || action === "cancel") return resume();
  if (aim.target && action === "jump") return take(aim.target);
  if (aim.target && (along || upward)) {
    if (along) aim.along(along);
    else aim.upward(upward);
    return showAim();
  }
  if (isSide && (action === "jump" || action in MOVES)) {
    const { noun } = MOVES[action] ?? {};
    aim.begin(avatar.facing, noun && action);
    if (aim.target) return showAim();
    if (noun && !moves.includes(action)) return notify("The player lacks that move", "warn");
    return notify(`No jump from here ${noun ? `needs ${noun}` : "lands anywhere else"}`, "warn");
  }
  avatar.facing = along ?? avatar.facing;
  const choice = choices.find(({ key }) => key === action);
  if (choice) return take(choice);
  const why = refusals[action] ?? (isSide && NO_WAY[action]);
  return why ? notify(why, "warn", obstacles[action]) : showTurn();
}

/** Work that is still waiting when another level is shown is dropped. */
function inTurn(work) {
  const asked = sheet;
  waiting++;
  queue = queue.then(() => asked === sheet && page.attempt(work)).finally(() => waiting--);
  return queue;
}

/** Run one of the prover's plays. The player's own game waits. */
async function watch(name) {
  const [asked, [start]] = [sheet, turns];
  notify("Tracing the play…");
  const play = [{ ...start.state, ...start }, ...(await sheet.more("plays"))[name]];
  if (asked !== sheet) return;
  let last = 0;
  const show = (now) => {
    const events = play.slice(0, now + 1).filter((step) => step.state);
    const { at, height, width = 1, is_trip: isTrip } = play[now];
    if (now === last + 1 && !isTrip) avatar.walk([at], { height, width });
    else avatar.put(at, { height, width });
    last = now;
    progress = new Progress(sheet, events.at(-1));
    progress.show(events.flatMap((step) => step.news));
    fill($("map-key"), "Esc goes back to your own game.");
    if (now < play.length - 1 || name !== "trap") return notify(events.at(-1).news.join(" · "));
    notify(`Stuck. ${sheet.verdict.cause ?? ""}`, "bad");
    if (!marks.every((mark) => viewport.camera.sees(...mark.at))) viewport.camera.fit();
  };
  transport.load(play.length, show, (now) => MILLISECONDS_A_STEP * (play[now].news ? 6 : 1));
}

/** Go on with this level's game if it has one, and offer the way back to the one before. */
function takeUpGame() {
  const begun = games.filter((game) => game.turns.length > 1);
  const own = begun.find((game) => game.text === sheet.text);
  const others = begun.filter((game) => game !== own).slice(1 - KEPT_GAMES);
  const [{ seed, stage, settings }, level] = [address, String(sheet.level)];
  turns = own?.turns ?? [];
  games = [...others, { text: sheet.text, level, seed, stage, settings, turns }];
  const earlier = others.findLast((game) => game.level !== level);
  Object.assign($("earlier-game"), {
    hidden: !earlier,
    textContent: `Back to your game on seed ${earlier?.seed}`,
    onclick: () => go({ seed: earlier.seed, stage: earlier.stage, settings: earlier.settings }),
  });
  if (!own) return restart();
  resume();
  return avatar.closeUp();
}

export const playView = {
  async show(newest) {
    page = newest;
    if (page.sheet === sheet && turns.length) return;
    transport.close();
    [sheet, progress, turns] = [page.sheet, null, []];
    viewport.camera.show(sheet.box);
    avatar.size = sheet.movement.view === "side" ? 1 : (sheet.movement.width ?? 1);
    $("watch-walkthrough").hidden = sheet.verdict.finishable === false;
    $("watch-trap").hidden = sheet.verdict.softlock_free !== false;
    if (!document.activeElement.matches("input")) $("map").focus({ focusVisible: false });
    await inTurn(takeUpGame);
  },

  leave() {
    transport.close();
    [sheet, progress, turns] = [null, null, []];
    viewport.camera.isUserSet = false;
  },

  paint(context) {
    if (!progress) return sheet?.paint(context);
    avatar.advance();
    progress.paint(context, () => {
      if (!avatar.isMoving && !transport.isOpen) aim.paint(context);
      avatar.paint(context);
    });
    paintMarks(context, marks);
  },

  clicked(x, y) {
    const lands = ({ after: { at }, tiles }) =>
      tiles.length && at[0] === Math.floor(x) && at[1] === Math.floor(y);
    const choice = !transport.isOpen && turns.at(-1)?.choices.find(lands);
    if (choice && !waiting) inTurn(() => take(choice));
  },

  key(event) {
    const action = ACTIONS[event.code];
    if (!sheet || transport.key(event)) return Boolean(sheet);
    if (!action) return viewport.camera.key(event);
    // A key that is held down must not run ahead of what can be seen.
    const isHeld = event.repeat && (waiting || avatar.isFarBehind);
    const isFree = !transport.isOpen || action === "restart" || action === "cancel";
    if (!isHeld && isFree) inTurn(() => (turns.length ? act(action) : restart()));
    return true;
  },
};

for (const [id, work] of Object.entries({
  restart,
  "watch-walkthrough": () => watch("walkthrough"),
  "watch-trap": () => watch("trap"),
})) {
  $(id).onclick = () => {
    $("map").focus({ focusVisible: false });
    if (turns.length) inTurn(work);
  };
}
