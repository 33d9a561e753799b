// What the page shows is kept in its URL, so that a reload, a link and the Back button all work.

const DEFAULTS = { view: "level", seed: "1", stage: "1", overlay: "none" };
const listeners = [];

export const address = {};

/** What lets this tab save. It is taken out of the URL, so that no copied link has it. */
export const token = () => sessionStorage.token;

function read() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    sessionStorage.token = given;
    history.replaceState(null, "", location.pathname + location.search);
  }
  const query = new URLSearchParams(location.search);
  for (const [key, fallback] of Object.entries(DEFAULTS)) address[key] = query.get(key) || fallback;
  if (!/^[1-9]\d{0,8}$/.test(address.stage)) address.stage = DEFAULTS.stage;
  const pairs = query.getAll("set").map((text) => text.split(/=(.*)/s, 2));
  address.settings = new Map(pairs.map(([key, value]) => [key, value ?? ""]));
}

/** The part of an address that says which level is meant, as the server's endpoints take it. */
export function levelQuery({ seed, stage, settings } = address) {
  const query = new URLSearchParams({ seed });
  if (stage !== DEFAULTS.stage) query.set("stage", stage);
  for (const [key, value] of settings) query.append("set", `${key}=${value}`);
  return query;
}

export function link(changes) {
  const next = { ...address, ...changes };
  const query = levelQuery(next);
  for (const key of ["view", "overlay"]) if (next[key] !== DEFAULTS[key]) query.set(key, next[key]);
  return `?${query}`;
}

/** Change the address. Only a new seed, stage or view is worth a step of the browser's history. */
export function go(changes) {
  const isStep = ["seed", "stage", "view"].some((k) => k in changes && changes[k] !== address[k]);
  history[isStep ? "pushState" : "replaceState"](null, "", link(changes));
  arrive();
}

export const onArrival = (listener) => listeners.push(listener);

function arrive() {
  read();
  for (const listener of listeners) listener();
}

read();
addEventListener("popstate", arrive);
