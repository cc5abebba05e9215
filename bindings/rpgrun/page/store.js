// Holds the present state, and has it drawn at most once a frame.
import { haveSameParts, initialState } from "./state.js";

/** @import {Query, State} from "./types.js" */

let state = initialState;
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
