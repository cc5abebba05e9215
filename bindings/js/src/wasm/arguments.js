// The errors for arguments that JavaScript lets through and C must not see.
import { RpgError } from "../errors.js";

/**
 * @param {string} label the argument or option
 * @param {string} expected
 * @param {unknown} value
 */
export function wrongArgument(label, expected, value) {
  let found = typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : String(typeof value);
  if (typeof value === "object") found = value === null ? "null" : `an instance of ${value.constructor?.name}`;
  if (typeof value === "number" || typeof value === "boolean" || typeof value === "bigint") found = String(value);
  return new RpgError("argument", `${label} must be ${expected}, not ${found}`);
}

/**
 * The defined entries of an object that maps names to values. A Map or an array would silently have none.
 * @param {unknown} record
 * @param {string} label
 */
export function entriesOf(record, label) {
  if (record === undefined) return [];
  if (typeof record !== "object" || record === null || Symbol.iterator in record) {
    throw wrongArgument(label, "a plain object", record);
  }
  return Object.entries(record).filter(([, value]) => value !== undefined);
}

/**
 * @param {unknown} callback
 * @param {string} label
 */
export function checkFunction(callback, label) {
  if (typeof callback !== "function") throw wrongArgument(label, "a function", callback);
}

/**
 * The options that the caller gave, with members that come from other arguments.
 * @param {unknown} options
 * @param {Record<string, unknown>} members each is needed, so one that is undefined is an error and not the default
 */
export function withMembers(options, members) {
  const needed = Object.entries(members).map(([key, value]) => [key, value ?? null]);
  return Object.fromEntries([...entriesOf(options, "options"), ...needed]);
}
