// What the views share.
import { haveSameParts } from "../state.js";

/** @import {Children, Component} from "mithril" */

const TEAM_COLOURS = ["#a5aebd", "#5fb0ff", "#ff8a70", "#6fd69a", "#d59bff", "#f2cf5b"];

/**
 * A view that skips its work while each of its parts is the same object as before.
 * @template {object} Parts
 * @param {(parts: Parts) => Children} render
 * @returns {Component<Parts & {key?: string | number}, {}>}
 */
export function view(render) {
  return {
    view: ({ attrs }) => render(attrs),
    onbeforeupdate: ({ attrs }, old) => !haveSameParts(attrs, old.attrs),
  };
}

/**
 * Attributes that run `work` on an element whenever its view has been drawn.
 * @template {Element} Drawn
 * @param {(element: Drawn) => void} work
 */
export function afterDrawing(work) {
  const hook = (/** @type {{dom: Element}} */ { dom }) => work(/** @type {Drawn} */ (dom));
  return { oncreate: hook, onupdate: hook };
}

/** @param {Event} event */
export function fieldOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/** @param {number | boolean} value */
export function format(value) {
  return typeof value === "number" ? String(Number(value.toFixed(3))) : String(value);
}

/** @param {number} team */
export function colourOf(team) {
  return TEAM_COLOURS[Math.abs(Math.trunc(team)) % TEAM_COLOURS.length];
}

/** @param {number} share From 0 to 1. */
export function percent(share) {
  return `${100 * share}%`;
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
export function wholeField(name, initial) {
  return m("label", [name, m("input[type=number][required][min=0]", { name, defaultValue: initial })]);
}

/**
 * Its fields keep what has been typed, however often the world changes.
 * @param {string} action
 * @param {(fields: Record<string, string>) => void} submit
 * @param {Children[]} fields
 */
export function form(action, submit, fields) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const entries = new FormData(/** @type {HTMLFormElement} */ (event.target));
    submit(/** @type {Record<string, string>} */ (Object.fromEntries(entries)));
  };
  return m("form.edits", { onsubmit }, [...fields, m("button", action)]);
}
