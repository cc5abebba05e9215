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

/**
 * With every digit: the engine's numbers have at most six decimals.
 * @param {number | boolean} value
 */
export function format(value) {
  return String(value);
}

/**
 * @param {number} tick
 * @param {number} tickRate
 */
export function seconds(tick, tickRate) {
  return `${(tick / tickRate).toFixed(2)} s`;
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
 * A menu of the toolbar. Escape and a click elsewhere close it (keys.js).
 * @param {string} id
 * @param {string} title
 * @param {(() => void) | null} onopen
 * @param {Children[]} content
 */
export function dropdown(id, title, onopen, content) {
  return m("details.dropdown", { id }, [m("summary", { onclick: onopen }, title), m(".menu", content)]);
}

/** @param {Element | null} part */
export function closeMenuOf(part) {
  part?.closest("details")?.removeAttribute("open");
}
