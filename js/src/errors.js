/** The base of every error that Latchwork throws on purpose. */
export class LatchworkError extends Error {
  name = "LatchworkError";
}

/** A recipe, room, level, pack or argument is malformed, or past a limit. */
export class BadInput extends LatchworkError {
  name = "BadInput";
  /** @type {import("#schema").Fault[]} Every fault, with its place. */
  faults = [{ message: this.message }];
}

/** No seed can meet the recipe. */
export class Impossible extends LatchworkError {
  name = "Impossible";
  /** @type {string | null} The name of the reason. */
  code = null;
  /** @type {number | null} Given if the recipe has more than one stage. */
  stage = null;
}

/** The search for one seed's level did all the work that it may. Another seed might succeed. */
export class OutOfBudget extends LatchworkError {
  name = "OutOfBudget";
  /** @type {[cause: string, times: number][]} Why attempts failed, the commonest first. */
  causes = [];
}

/** @param {{ error: string, message: string, facts: object }} reply */
export function errorFrom({ error, message, facts }) {
  const Kind = { BadInput, Impossible, OutOfBudget }[error] ?? LatchworkError;
  return Object.assign(new Kind(message), facts);
}
