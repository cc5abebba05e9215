// Forms and their fields. The server reads what is typed, so that it means what it would in a script or a sheet.
import { currentState, update } from "../store.js";
import { view } from "./kit.js";

/** @import {Children} from "mithril" */
/** @import {Typed} from "../types.js" */
/** @typedef {Record<string, string>} Fields */

const MOST_SUGGESTED = 200;

/**
 * @param {string} field
 * @param {string} text
 * @returns {Typed}
 */
export function typedNumber(field, text) {
  return { field, typed: text };
}

/**
 * @param {string} field
 * @param {string} text
 * @returns {Typed}
 */
export function typedEntity(field, text) {
  return { field, typed: text.trim(), isEntity: true };
}

/**
 * @param {string} name
 * @param {string[]} choices
 */
export function choice(name, choices) {
  return m(
    "select",
    { name, "aria-label": name },
    choices.map((text) => m("option", { key: text, value: text }, text || `no ${name}`)),
  );
}

/**
 * @param {string} name
 * @param {number} initial
 */
export function numberField(name, initial) {
  return m("label", [name, m("input.number[type=text][autocomplete=off]", { name, defaultValue: initial })]);
}

/** The suggestions are made when they are needed, since the entities change in every tick. */
function suggestEntities() {
  const named = currentState().entities.slice(1, MOST_SUGGESTED + 1);
  update({ roster: named.map(({ name, id }) => `${name} #${id}`) });
}

export const Roster = view((/** @type {{roster: string[]}} */ { roster }) =>
  m(
    "datalist#roster",
    roster.map((value) => m("option", { value })),
  ),
);

/** @param {string} name */
export function entityField(name) {
  return m("label.grow", [
    name,
    m("input.grow[type=text][list=roster][placeholder=none][autocomplete=off]", { name, onfocus: suggestEntities }),
  ]);
}

/** @param {HTMLFormElement} element */
export function fieldsOf(element) {
  return /** @type {Fields} */ (Object.fromEntries(new FormData(element)));
}

/**
 * Its fields keep what has been typed, however often the world changes.
 * @param {string} action
 * @param {(fields: Fields) => void} submit
 * @param {Children[]} fields
 * @param {object} [attributes]
 */
export function form(action, submit, fields, attributes) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    // Or the next Space or Ctrl+Z would go to the text.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    submit(fieldsOf(/** @type {HTMLFormElement} */ (event.target)));
  };
  return m("form.edits", { onsubmit, ...attributes }, [...fields, m("button", action)]);
}
