// Asking the server. Requests go one at a time, so that one warm worker answers them all.

import { levelQuery } from "./address.js";

const MAX_WAIT = 1000; // Milliseconds for which a request waits for the one before it.
let queue = Promise.resolve();

/** What the server refused, and why: `kind`, `message` and `faults`. */
export class ServerError extends Error {
  constructor({ error, message, faults = [] }) {
    super(message);
    this.kind = error;
    this.faults = faults;
  }
}

export function url(endpoint, parameters = {}, level = levelQuery()) {
  const query = new URLSearchParams(level);
  for (const [name, value] of Object.entries(parameters)) query.set(name, value);
  return `/api/${endpoint}?${query}`;
}

/**
 * Fetch a URL, and `read` the response. Once `signal` is aborted, this rejects.
 * @param {string} target
 * @param {object} [options]
 * @param {AbortSignal} [options.signal]
 * @param {string} [options.body]
 * @param {Record<string, string>} [options.headers]
 * @param {(response: Response) => Promise<any>} [options.read]
 */
export function ask(target, { signal, body, headers, read = (response) => response.json() } = {}) {
  const asked = queue.then(async () => {
    signal?.throwIfAborted();
    // Quick work is left to finish, since ending it would cost the server a worker.
    const control = new AbortController();
    const leave = () => setTimeout(() => control.abort(), MAX_WAIT);
    signal?.addEventListener("abort", leave);
    try {
      const method = body === undefined ? "GET" : "POST";
      const response = await fetch(target, { method, body, headers, signal: control.signal });
      if (!response.ok) throw new ServerError(await response.json());
      return await read(response);
    } catch (error) {
      if (error instanceof ServerError) throw error;
      throw new ServerError({
        error: "no_answer",
        message: "See the terminal in which it was started.",
      });
    } finally {
      signal?.removeEventListener("abort", leave);
      signal?.throwIfAborted();
    }
  });
  const waited = queue.then(() => new Promise((done) => setTimeout(done, MAX_WAIT)));
  queue = Promise.race([asked.catch(() => {}), waited]);
  return asked;
}

/** Call `changed` when the designer's files may have changed, and `connected` with a boolean. */
export function watchFiles(changed, connected) {
  let events;
  // A browser has few connections to spare, so a hidden page gives its own up.
  const follow = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/api/events");
    events.onmessage = ({ data }) => changed(data);
    events.onopen = () => connected(true);
    events.onerror = () => connected(false);
  };
  document.addEventListener("visibilitychange", follow);
  follow();
}
