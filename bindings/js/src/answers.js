// Putting the values of an answer, which come one by one with their keys, back into their tables.

/** @typedef {Map<unknown, unknown>} Table */

/**
 * A list is an array, a table with other numbers and strings for keys an object, and any other a Map.
 * @param {unknown} value
 * @returns {unknown}
 */
function finish(value) {
  if (!(value instanceof Map)) return value;
  /** @type {[unknown, unknown][]} */
  const entries = Array.from(value, ([key, inner]) => [key, finish(inner)]);
  if (entries.every(([key], index) => key === index + 1)) return entries.map(([, inner]) => inner);
  const hasPlainKeys = entries.every(([key]) => typeof key === "string" || typeof key === "number");
  return hasPlainKeys ? Object.fromEntries(entries) : new Map(entries);
}

/** @param {{keys: unknown[], value: unknown}[]} answers */
export function assemble(answers) {
  /** @type {Table} */
  const root = new Map();
  for (const { keys, value } of answers) {
    const path = ["answer", ...keys];
    let table = root;
    for (const key of path.slice(0, -1)) {
      if (!table.has(key)) table.set(key, new Map());
      table = /** @type {Table} */ (table.get(key));
    }
    table.set(path.at(-1), value);
  }
  return finish(root.get("answer"));
}
