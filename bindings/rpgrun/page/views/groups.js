// What the groups of the inspector share.
import { commit } from "../server.js";
import { format } from "./kit.js";

/** @import {Children} from "mithril" */
/** @import {Change, Edit} from "../types.js" */
/** @typedef {{entity: number, owner: string}} Whose */

/**
 * @param {string} title
 * @param {Children} content
 */
export function group(title, content) {
  return m("details.group[open]", { id: title.toLowerCase() }, [m("summary", title), m("div", content)]);
}

/**
 * The second click of a double click would land on the row that has moved up, so it does not count.
 * @param {string} label
 * @param {Edit} edit
 */
export function remover(label, edit) {
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || commit(label, edit);
  return m("button.remove.edits", { title: label, "aria-label": label, onclick }, "×");
}

/**
 * What an edit that is being prepared would do.
 * @param {Change[]} changes
 * @param {string[]} [notes]
 */
export function forecast(changes, notes = []) {
  const parts = changes.map(({ name, before, after }) => `${name} ${format(before)} → ${format(after)}`);
  const all = [...parts, ...notes].map((part) => m("li", part));
  return m("ul.forecast", all.length > 0 ? all : m("li.faint", "would change no stat"));
}
