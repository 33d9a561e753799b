// The replay view: how the level was built, step by step, in each attempt.

import { ask, url } from "./api.js";
import { board, casedLine } from "./board.js";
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

let page, signal, reel, loaded;
let now = 0;

function listShots() {
  const first = Math.max(0, now - LISTED);
  const hadFocus = $("shots").contains(document.activeElement);
  fill(
    $("shots"),
    reel.shots.slice(first, now + LISTED).map(([action, caption], n) => {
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
  const current = $("shots").children[now - first];
  const pane = $("shots").parentElement;
  pane.scrollTop +=
    current.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 2;
  if (hadFocus) current.firstChild.focus({ preventScroll: true });
}

function listAttempts(choose) {
  fill(
    $("attempts"),
    reel.attempts.map(({ number, causes, succeeded }) => {
      const tone = succeeded ? "good" : "bad";
      return html(
        "li",
        {},
        html(
          "button",
          { "aria-current": number === reel.attempt, onclick: () => choose(number) },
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
  if (text === loaded) return;
  const data = JSON.parse(text);
  data.pictures = await Promise.all(data.pictures.map(bitmap));
  asked.throwIfAborted();
  [reel, loaded] = [data, text];
  listAttempts((attempt) => page.attempt(() => load({ attempt })));
  board.camera.steered = false;
  board.camera.show(reel.bounds);
  const pace = Math.min(MILLISECONDS.room, MILLISECONDS.allRooms / reel.shots.length);
  const shown = (number) => {
    now = number;
    listShots();
    board.repaint();
  };
  transport.load(reel.shots.length, shown, (number) =>
    reel.shots[number][2] === null ? MILLISECONDS.other : pace,
  );
}

function paintRooms(context) {
  const [left, top, right, bottom] = board.camera.sight();
  const shows = ([x, y, width, height], since, until) =>
    since <= now && now < until && x < right && y < bottom && x + width > left && y + height > top;
  context.imageSmoothingQuality = "medium";
  for (const [look, box, since, until] of reel.pieces) {
    if (shows(box, since, until)) context.drawImage(reel.pictures[look], ...box);
  }
  context.fillStyle = DOOR;
  for (const [box, since, until] of reel.gaps)
    if (shows(box, since, until)) context.fillRect(...box);
  const [action, , piece] = reel.shots[now];
  if (piece === null) return;
  const [look, box] = reel.pieces[piece];
  if (action === "undo") {
    context.globalAlpha = 0.35;
    context.drawImage(reel.pictures[look], ...box);
    context.globalAlpha = 1;
    context.setLineDash([9, 8].map((pixels) => pixels / board.camera.scale));
  }
  const frame = new Path2D();
  frame.roundRect(...box, 0.4);
  casedLine(context, frame, action === "undo" ? TRAP : PLAY, 2.5);
}

export const replayView = {
  showsFailures: true,

  show(...given) {
    [page, signal] = given;
    return load({});
  },

  leave() {
    transport.close();
    reel = loaded = null;
    board.camera.steered = false;
  },

  paint(context) {
    if (!reel) return;
    if (reel.built === null || now < reel.built) return paintRooms(context);
    const signs = reel.signs.filter((sign) => sign.since <= now);
    page.sheet?.bareGround.paint(context);
    paintSigns(
      context,
      signs.toSorted((a, b) => a.landmark - b.landmark),
    );
  },

  key: (event) => transport.key(event) || board.camera.key(event),
};
