// The replay view: how the level was built, step by step, in each attempt.

import { address } from "./address.js";
import { ask, url } from "./api.js";
import { viewport, outlinedLine } from "./viewport.js";
import { $, fill, glyph, html } from "./dom.js";
import { paintSigns } from "./icons.js";
import { PLAY, TRAP } from "./overlays.js";
import { transport } from "./transport.js";

const GLYPHS = {
  place: "plus",
  undo: "undo",
  cap: "cap",
  replace: "swap",
  join: "join",
  build: "fit",
  lock: "lock",
  hide: "gem",
  furnish: "dice",
  prove: "good",
  fail: "bad",
};
const TONES = { undo: "bad", fail: "bad", prove: "good" };
const LISTED = 40; // Steps to each side of the present one.
const MILLISECONDS = { room: 180, allRooms: 20000, other: 900 };
const DOOR = "#b9733a";

let page, signal, replay, loaded;
let now = 0;
/** The seed and stage of the replay, and the bar's place when the view was left. */
let seed, leftAt;

function listShots() {
  const first = Math.max(0, now - LISTED);
  const hadFocus = $("shots").contains(document.activeElement);
  fill(
    $("shots"),
    replay.shots.slice(first, now + LISTED).map(([action, caption], n) => {
      const number = first + n;
      const attributes = {
        "aria-current": number === now,
        class: number > now ? "later" : "",
        tabindex: number === now ? 0 : -1,
        onclick: () => transport.stopAt(number),
      };
      return html(
        "li",
        {},
        html(
          "button",
          attributes,
          html("span", { class: "number" }, number + 1),
          glyph(GLYPHS[action], TONES[action]),
          caption,
        ),
      );
    }),
  );
  const current = centreShot();
  if (hadFocus) current.focus({ preventScroll: true });
}

/** Scroll the list, and not the page, to the present step. Gives that step's button. */
function centreShot() {
  /** @type {HTMLElement} */
  const current = $("shots").querySelector("[aria-current=true]");
  const middle = (element) => element.getBoundingClientRect().top + element.clientHeight / 2;
  if (current) $("shots").scrollTop += middle(current) - middle($("shots"));
  return current;
}

function listAttempts(choose) {
  fill(
    $("attempts"),
    replay.attempts.map(({ number, causes, succeeded }) => {
      const tone = succeeded ? "good" : "bad";
      return html(
        "li",
        {},
        html(
          "button",
          { "aria-current": number === replay.attempt, onclick: () => choose(number) },
          glyph(tone, tone),
          html(
            "span",
            {},
            `Attempt ${number.toLocaleString("en")}`,
            html("small", {}, succeeded ? "made the level" : causes.join("; ")),
          ),
        ),
      );
    }),
  );
  $("attempts").querySelector("[aria-current=true]").scrollIntoView({ block: "nearest" });
}

const seedShown = () => `${address.stage} ${address.seed}`;

async function bitmap(source) {
  const image = html("img", { src: source });
  await image.decode();
  return createImageBitmap(image);
}

async function load(parameters) {
  const asked = signal;
  const text = await ask(url("replay", parameters), {
    signal,
    read: (response) => response.text(),
  });
  if (text === loaded && transport.isOpen) return;
  const data = JSON.parse(text);
  data.pictures = await Promise.all(data.pictures.map(bitmap));
  asked.throwIfAborted();
  const isSame = seed === seedShown() && data.attempt === replay.attempt;
  const place = transport.isOpen ? transport.place : leftAt;
  [replay, loaded, seed] = [data, text, seedShown()];
  listAttempts((attempt) => page.attempt(() => load({ attempt })));
  viewport.camera.isUserSet &&= isSame;
  viewport.camera.show(replay.bounds);
  const pace = Math.min(MILLISECONDS.room, MILLISECONDS.allRooms / replay.shots.length);
  const shown = (number) => {
    now = number;
    listShots();
    viewport.repaint();
  };
  const lasts = (number) => (replay.shots[number][2] === null ? MILLISECONDS.other : pace);
  transport.load(replay.shots.length, shown, lasts, isSame ? place : undefined);
}

/** After an edit, a failed attempt stays open for as long as the seed still makes it. */
async function reload() {
  const studied = replay?.attempts.find(({ number }) => number === replay.attempt);
  if (seed !== seedShown() || studied.succeeded) return load({});
  return load({ attempt: studied.number }).catch((error) => {
    if (error.kind !== "bad_input") throw error;
    return load({});
  });
}

function paintRooms(context) {
  const [left, top, right, bottom] = viewport.camera.sight();
  const shows = ([x, y, width, height], since, until) =>
    since <= now && now < until && x < right && y < bottom && x + width > left && y + height > top;
  context.imageSmoothingQuality = "medium";
  for (const [look, box, since, until] of replay.pieces) {
    if (shows(box, since, until)) context.drawImage(replay.pictures[look], ...box);
  }
  context.fillStyle = DOOR;
  for (const [box, since, until] of replay.gaps)
    if (shows(box, since, until)) context.fillRect(...box);
  const [action, , piece] = replay.shots[now];
  if (piece === null) return;
  const [look, box] = replay.pieces[piece];
  if (action === "undo") {
    context.globalAlpha = 0.35;
    context.drawImage(replay.pictures[look], ...box);
    context.globalAlpha = 1;
    context.setLineDash([9, 8].map((pixels) => pixels / viewport.camera.scale));
  }
  const frame = new Path2D();
  const [x, y, width, height] = box;
  frame.roundRect(x, y, width, height, 0.4);
  outlinedLine(context, frame, action === "undo" ? TRAP : PLAY, 2.5);
}

export const replayView = {
  showsFailures: true,

  show(...given) {
    [page, signal] = given;
    return reload();
  },

  leave() {
    if (transport.isOpen) leftAt = transport.place;
    transport.close();
    viewport.camera.isUserSet = false;
  },

  paint(context) {
    if (!transport.isOpen) return;
    if (replay.built === null || now < replay.built) return paintRooms(context);
    const signs = replay.signs.filter((sign) => sign.since <= now);
    page.sheet?.bareGround.paint(context);
    paintSigns(
      context,
      signs.toSorted((a, b) => a.landmark - b.landmark),
    );
  },

  key: (event) => transport.key(event) || viewport.camera.key(event),
};

// While it runs, the list is made again between the press and the release, and no click comes.
$("shots").addEventListener("pointerdown", transport.pause);
new ResizeObserver(centreShot).observe($("shots"));
