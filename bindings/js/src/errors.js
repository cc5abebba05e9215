// Errors, which are thrown, and refusals, which are returned.

/**
 * @typedef {"argument" | "unknown" | "duplicate" | "formula" | "stale" | "state" | "file" | "script" | "budget"
 *   | "loop" | "overload" | "limit" | "desync"} ErrorCode
 */

/**
 * Why the game's rules did not let something happen. It is no mistake of the caller's.
 * @typedef {"gone" | "dead" | "alive" | "immune" | "cancelled" | "clearing" | "expired" | "protected" | "loop"
 *   | "overload" | "blocked" | "casting" | "unlearned" | "unavailable" | "cooldown" | "cost" | "target" | "range"
 *   | "idle" | "full" | "busy"} Refusal
 */

/**
 * What a call gives if play can refuse it.
 * @template [T=undefined]
 * @typedef {{ok: true, value: T, refusal?: undefined} | {ok: false, value?: undefined, refusal: Refusal}} Result
 */

/** A mistake of the caller's or of a script's, or a limit. */
export class RpgError extends Error {
  /**
   * @param {ErrorCode} code
   * @param {string} message
   * @param {{cause?: unknown}} [options]
   */
  constructor(code, message, options) {
    super(message, options);
    this.name = "RpgError";
    /** @readonly */
    this.code = code;
  }
}
