// Holds the present state, has it drawn at most once a frame, and keeps the view of it over a reload of the tab.
import { haveSameParts, initialState } from "./state.js";

/** @import {Query, State} from "./types.js" */

/** The path has the token, so another run of the workbench starts afresh. */
const STORAGE_KEY = location.pathname;

/** @type {State} */
let state = { ...initialState, ...JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}") };
let isDrawDue = false;
/** @type {(state: State) => void} */
let draw = () => {};

export function currentState() {
  return state;
}

/** @param {(state: State) => void} drawState */
export function drawWith(drawState) {
  draw = drawState;
  draw(state);
}

/** @param {Partial<State>} parts */
export function update(parts) {
  if (haveSameParts(parts, state)) return;
  state = { ...state, ...parts };
  if (isDrawDue) return;
  isDrawDue = true;
  requestAnimationFrame(() => {
    isDrawDue = false;
    draw(state);
  });
}

/** @param {Partial<Query>} parts */
export function ask(parts) {
  if (!haveSameParts(parts, state.query)) update({ query: { ...state.query, ...parts } });
}

/**
 * An item that was rolled for another entity is dropped.
 * @param {number} selected
 */
export function select(selected) {
  if (selected !== state.query.selected) ask({ selected, item: null });
}

addEventListener("pagehide", () => {
  const { query, search, camera, sizes } = state;
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ query, search, camera, sizes }));
});
