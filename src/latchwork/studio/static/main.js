// The page as a whole: whenever the address or a file changes, ask again and show the current view.
//
// A view has `show(page, signal)`, and may have `leave`, `key` and the viewport's hooks. It may
// set `needsNoLevel`, or `showsFailures` if it has something to show for a failed seed.

import { address, levelQuery, onArrival } from "./address.js";
import { ask, ServerError, url, watchFiles } from "./api.js";
import { barKey, showAbout, showAddress, showConnection } from "./bar.js";
import { viewport } from "./viewport.js";
import { $, glyph, selectAll } from "./dom.js";
import { showError } from "./faults.js";
import { galleryView } from "./gallery.js";
import { onFreeKey } from "./keyboard.js";
import { kitView } from "./kit.js";
import { levelView } from "./level.js";
import { playView } from "./play.js";
import { replayView } from "./replay.js";
import { blame, showSettings, showValues } from "./settings.js";
import { Sheet } from "./sheet.js";

const VIEWS = new Map(
  Object.entries({
    level: levelView,
    gallery: galleryView,
    replay: replayView,
    play: playView,
    kit: kitView,
  }),
);

const page = { sheet: null, isRecipe: true, revision: null, faults: [], attempt };
/** What the current sheet and the recipe's description were asked for with. */
const known = {};
let control = new AbortController();

/** Run some work, and show why if the server refuses it. Says whether the work was done. */
async function attempt(work) {
  try {
    await work();
    return true;
  } catch (error) {
    if (error instanceof ServerError) {
      showError(error, Boolean(page.sheet) && !viewport.view.needsNoLevel);
      page.faults = error.faults;
      blame(error);
    } else if (error.name !== "AbortError") throw error;
    return false;
  }
}

function arrange() {
  const isOffered = VIEWS.has(address.view) && (page.isRecipe || address.view === "play");
  const name = isOffered ? address.view : "level";
  for (const element of selectAll("[data-in], [data-recipe]")) {
    const { in: views = name, recipe } = element.dataset;
    element.hidden = !views.split(" ").includes(name) || (recipe !== undefined && !page.isRecipe);
  }
  if (viewport.view !== VIEWS.get(name)) viewport.view?.leave?.();
  viewport.view = VIEWS.get(name);
  viewport.camera.measure();
  showAddress(name);
  showValues();
}

async function loadAbout(signal) {
  const asked = `${page.revision} ${levelQuery({ ...address, seed: "" })}`;
  if (asked === known.about) return;
  const about = await ask(url("recipe"), { signal });
  known.about = asked;
  showAbout(about);
  showSettings(about);
  if (page.isRecipe !== about.is_recipe) {
    page.isRecipe = about.is_recipe;
    arrange();
  }
}

async function loadSheet(signal) {
  const level = levelQuery();
  const asked = `${page.revision} ${level}`;
  if (asked === known.level) return;
  const text = await ask(url("sheet"), { signal, read: (response) => response.text() });
  // Saving a file that changes nothing must not end a game or a replay.
  if (text !== page.sheet?.text || String(level) !== String(page.sheet.level)) {
    const sheet = Object.assign(new Sheet(JSON.parse(text), level), { text });
    await sheet.loadArt();
    signal.throwIfAborted();
    viewport.camera.isUserSet &&= sheet.seed === page.sheet?.seed;
    page.sheet = sheet;
  } else await page.sheet.loadArt();
  known.level = asked;
  page.sheet.isOutdated = false;
}

async function update() {
  control.abort();
  const { signal } = (control = new AbortController());
  document.body.ariaBusy = "true";
  arrange();
  const isGood = await attempt(async () => {
    await loadAbout(signal);
    await (viewport.view.needsNoLevel
      ? null
      : loadSheet(signal).catch((error) => {
          if (!viewport.view.showsFailures || error.kind !== "out_of_budget") throw error;
        }));
    showError(null);
    page.faults = [];
    blame(null);
    await viewport.view.show(page, signal);
  });
  if (signal.aborted) return;
  // After a fault, the level view still has the last good level to show.
  if (!isGood && page.sheet && viewport.view === levelView)
    await levelView.show(page, signal).catch(() => {});
  document.body.ariaBusy = "false";
}

$("art").onclick = () => attempt(() => page.sheet?.toggleArt());
$("show-settings").onclick = () => {
  $("show-settings").ariaPressed = String($("show-settings").ariaPressed !== "true");
};
for (const element of selectAll("[data-glyph]")) element.prepend(glyph(element.dataset.glyph));
onFreeKey((event) => viewport.view.key?.(event) || barKey(event));
onArrival(update);
arrange();
watchFiles((revision) => {
  if (page.sheet) page.sheet.isOutdated ||= revision !== page.revision;
  page.revision = revision;
  known.about = known.level = null;
  update();
}, showConnection);
