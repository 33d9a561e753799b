// The play view. The server says which moves there are; this only lets the player choose among them.

import { ask, url } from "./api.js";
import { arc, Avatar } from "./avatar.js";
import { viewport, outlinedLine, route } from "./viewport.js";
import { $, fill, html, keyRows } from "./dom.js";
import { iconElement } from "./icons.js";
import { PLAY } from "./overlays.js";
import { doorSpot } from "./sheet.js";
import { transport } from "./transport.js";

// By the key's place on the keyboard, so that WASD is the same shape in every layout.
const KEYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  KeyW: "up",
  KeyS: "down",
  KeyA: "left",
  KeyD: "right",
  KeyQ: "up-left",
  KeyE: "up-right",
  KeyZ: "down-left",
  KeyC: "down-right",
  KeyF: "flip",
  Enter: "enter",
  Space: "jump",
  KeyJ: "air_jump",
  KeyK: "wall_jump",
  KeyL: "dash",
  Escape: "cancel",
  Backspace: "undo",
  KeyU: "undo",
  KeyR: "restart",
};
const HELP = {
  top: [["← ↑ ↓ →", "Walk, or W A S D"]],
  diagonal: [["Q E Z C", "Walk diagonally"]],
  side: [
    ["← →", "Walk"],
    ["↑ ↓", "Climb or drop"],
    ["Space", "Aim a jump with the arrows, then leap"],
  ],
  portals: [["Enter", "Take the stairs or portal"]],
  all: [
    ["F", "Flip a switch"],
    ["U", "Undo a move"],
    ["R", "Start again"],
  ],
};
/** For each further move: its key in `[movement]`, and its line of help. */
/** @type {Record<string, [string, string[]]>} */
const MOVES = {
  air_jump: ["air_jumps", ["J", "Aim a jump that needs an air jump"]],
  wall_jump: ["wall_jump", ["K", "Aim a jump onto a wall"]],
  dash: ["dash", ["L", "Aim a jump that needs a dash"]],
};
const MILLISECONDS_A_STEP = 90;
/** Pits may lead into one another for ever. */
const MOST_FORCED_TRIPS = 100;

const avatar = new Avatar();
let page, sheet, shown;
/** The turns so far, each with the `news` of the move that led to it. */
let turns = [];
/** The index of the jump that is aimed at, or null. */
let aim = null;
/** Keys are acted on in order, each once the server has answered the last. */
let queue = Promise.resolve();
let waiting = 0;

const jumps = () =>
  (turns.at(-1)?.choices ?? [])
    .filter((choice) => !choice.key)
    .sort((a, b) => a.after.at[0] - b.after.at[0] || a.after.at[1] - b.after.at[1]);

function notify(words, tone = "") {
  fill($("notice"), words && html("span", { class: tone }, words));
}

function showState(state, held, news) {
  const paid = sheet.doors.filter((door) => state.opened.includes(String(door.id)));
  const ends = sheet.portals
    .filter((portal) => state.opened.includes(`portal ${portal.id}`))
    .flatMap((portal) => [portal.from, portal.to]);
  const drawn = state.opened.map((name) => sheet.locks[name]).filter(Boolean);
  shown = {
    taken: new Set(state.taken.map(String)),
    paid: [...paid.map(doorSpot), ...ends, ...drawn],
  };
  const iconOf = (name) =>
    sheet.signs.find((sign) => [name, `${name} switch`, `${name} switch (once)`].includes(sign.label))?.icon;
  fill(
    $("held"),
    Object.entries(held).map(([name, count]) =>
      html(
        "li",
        {},
        iconOf(name) && iconElement(iconOf(name), 16),
        state.on.includes(name) ? `${name} is on` : count > 1 ? `${name} × ${count}` : name,
      ),
    ),
  );
  fill(
    $("news"),
    news
      .slice(-100)
      .reverse()
      .map((line) => html("li", {}, line)),
  );
  viewport.repaint();
}

function showTurn() {
  const { state, held, news, choices } = turns.at(-1);
  showState(
    state,
    held,
    turns.flatMap((turn) => turn.news),
  );
  Object.assign($("map").dataset, {
    at: state.at,
    moves: turns.length - 1,
    aim: jumps()[aim]?.tiles.join(" ") ?? "",
  });
  if (state.won) notify(`You reached the goal in ${turns.length - 1} moves`, "good");
  else if (aim !== null) notify("Arrows choose a landing · Space leaps · Esc cancels");
  else if (!news.length && choices.some(({ key }) => key === "enter")) notify("Enter goes through");
  else notify(state.at_hand && !news.length ? `F flips ${state.at_hand}` : news.join(" · "));
}

async function turnFor(state, news = []) {
  const asked = sheet;
  const turn = await ask(url("play", {}, sheet.level), { body: JSON.stringify(state) });
  if (asked === sheet) turns.push({ ...turn, news });
}

async function restart() {
  transport.close();
  [turns, aim] = [[], null];
  await turnFor(null);
  if (!turns.length) return;
  avatar.size = sheet.movement.view === "side" ? 1 : (sheet.movement.width ?? 1);
  avatar.put(turns[0].state.at, turns[0].state);
  avatar.closeUp();
  showTurn();
}

async function take({ tiles, after, news, is_trip: isTrip }, forcedTrips = 0) {
  aim = null;
  if (isTrip) avatar.put(after.at, after);
  else avatar.walk(tiles, after);
  await turnFor(after, news);
  const forced = turns.at(-1)?.choices.find(({ key }) => key === "forced");
  if (forced && forcedTrips < MOST_FORCED_TRIPS) {
    turns.pop(); // The step and the fall are one move, which is undone as one.
    await take({ ...forced, news: [...news, ...forced.news] }, forcedTrips + 1);
  } else if (turns.length) showTurn();
}

/** The highest landing ahead, and of those the one that is reached soonest; on the flat, the furthest. */
function likeliestJump(move) {
  const [[x, y], all] = [turns.at(-1).state.at, jumps()];
  const fitting = all.filter(({ uses }) => (move ? uses.includes(move) : !uses.length));
  const options = fitting.length || move ? fitting : all;
  const worth = ({ after: { at } }) => {
    const [ahead, rise] = [(at[0] - x) * avatar.facing, y - at[1]];
    return (ahead >= 0 ? 1e6 : 0) + rise * 100 + (rise > 0 ? -ahead : ahead);
  };
  return options.length
    ? all.indexOf(options.reduce((a, b) => (worth(b) > worth(a) ? b : a)))
    : null;
}

/** The nearest landing that is higher (1) or lower (-1) than the one aimed at. */
function nearestJump(upward) {
  const landings = jumps().map((choice) => choice.after.at);
  const [x, y] = landings[aim];
  const distances = landings.map(([a, b]) =>
    (y - b) * upward > 0 ? Math.hypot(a - x, b - y) : Infinity,
  );
  const least = Math.min(...distances);
  return least === Infinity ? aim : distances.indexOf(least);
}

async function act(action) {
  if (action === "restart" || !turns.length) return restart();
  const { choices, refusals } = turns.at(-1);
  const [along, upward] = [{ left: -1, right: 1 }[action], { up: 1, down: -1 }[action]];
  if (action === "undo") {
    if (turns.length > 1) turns.pop();
    avatar.put(turns.at(-1).state.at, turns.at(-1).state);
    aim = null;
  } else if (action === "cancel") aim = null;
  else if (aim !== null && action === "jump") return take(jumps()[aim]);
  else if (aim !== null && along) aim = (aim + along + jumps().length) % jumps().length;
  else if (aim !== null && upward) aim = nearestJump(upward);
  else if (action === "jump") aim = likeliestJump();
  else if (action in MOVES) {
    aim = likeliestJump(action);
    if (aim === null) return notify("No landing from here needs that move", "warn");
  } else {
    avatar.facing = along ?? avatar.facing;
    const choice = choices.find(({ key }) => key === action);
    if (choice) return take(choice);
    if (refusals[action]) return notify(refusals[action], "warn");
  }
  return showTurn();
}

function inTurn(work) {
  waiting++;
  queue = queue.then(() => page.attempt(work)).finally(() => waiting--);
  return queue;
}

/** Run one of the prover's plays. */
async function watch(name) {
  const steps = (await sheet.more("plays"))[name];
  await restart();
  const [start] = turns;
  const play = [{ ...start.state, state: start.state, held: start.held, news: [] }, ...steps];
  let last = 0;
  transport.load(
    play.length,
    (now) => {
      const events = play.slice(0, now + 1).filter((step) => step.state);
      const { at, height, width = 1, news, is_trip: isTrip } = play[now];
      if (now === last + 1 && !isTrip) avatar.walk([at], { height, width });
      else avatar.put(at, { height, width });
      last = now;
      showState(
        events.at(-1).state,
        events.at(-1).held,
        events.flatMap((step) => step.news),
      );
      if (now === play.length - 1 && name === "trap")
        notify(`Stuck. ${sheet.verdict.cause ?? ""}`, "bad");
      else notify((news ?? events.at(-1).news).join(" · "));
    },
    (now) => MILLISECONDS_A_STEP * (play[now].news ? 6 : 1),
  );
}

function paintJumps(context) {
  const options = jumps();
  if (aim !== null)
    outlinedLine(context, route(arc(turns.at(-1).state.at, options[aim].tiles)), PLAY, 3);
  options.forEach(({ after: { at } }, place) => {
    const dot = new Path2D();
    dot.arc(
      at[0] + 0.5,
      at[1] + 0.5,
      place === aim ? 0.24 : aim === null ? 0.04 : 0.1,
      0,
      2 * Math.PI,
    );
    outlinedLine(context, dot, PLAY, aim === null ? 2 : 4);
  });
}

function isGone({ kind, label }, [x, y]) {
  if (kind === "thing") return shown.taken.has(`${x},${y}`);
  return label.startsWith("spends") && shown.paid.some(([a, b]) => Math.hypot(a - x, b - y) < 1.9);
}

function movesHelp(movement) {
  const bodies = [movement, ...Object.values(movement.with ?? {})];
  return Object.values(MOVES)
    .filter(([key]) => bodies.some((body) => body[key]))
    .map(([, help]) => help);
}

export const playView = {
  async show(newest) {
    page = newest;
    if (page.sheet === sheet) return;
    [sheet, shown, turns] = [page.sheet, null, []];
    viewport.camera.show(sheet.box);
    fill(
      $("play-keys"),
      keyRows([
        ...HELP[sheet.movement.view ?? "top"],
        ...(sheet.movement.diagonal ? HELP.diagonal : []),
        ...movesHelp(sheet.movement),
        ...(sheet.portals.length ? HELP.portals : []),
        ...HELP.all,
      ]),
    );
    $("watch-walkthrough").hidden = sheet.verdict.finishable === false;
    $("watch-trap").hidden = sheet.verdict.softlock_free !== false;
    if (!document.activeElement.matches("input")) $("map").focus({ focusVisible: false });
    await inTurn(restart);
  },

  leave() {
    transport.close();
    [sheet, shown, turns] = [null, null, []];
    viewport.camera.isUserSet = false;
  },

  paint(context) {
    if (!shown) return sheet?.paint(context);
    avatar.advance();
    sheet.paint(context, { gone: isGone });
    if (!avatar.isMoving && $("transport").hidden) paintJumps(context);
    avatar.paint(context);
  },

  clicked(x, y) {
    const lands = ({ after: { at }, tiles }) =>
      tiles.length && at[0] === Math.floor(x) && at[1] === Math.floor(y);
    const choice = $("transport").hidden && turns.at(-1)?.choices.find(lands);
    if (choice && !waiting) inTurn(() => take(choice));
  },

  key(event) {
    const action = KEYS[event.code];
    if (!sheet || transport.key(event)) return Boolean(sheet);
    if (!action) return viewport.camera.key(event);
    // A key that is held down must not run ahead of what can be seen.
    const isHeld = event.repeat && (waiting || avatar.isFarBehind);
    if (!isHeld && ($("transport").hidden || action === "restart"))
      inTurn(() => sheet && act(action));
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
    if (sheet) inTurn(work);
  };
}
