// Dragging, for the map and for the edges of the panels.

/** @import {Point} from "./paint.js" */

/** Pixels that the pointer may slip during a click. */
export const CLICK_SLACK = 3;

/**
 * @typedef {object} Gesture Distances are in pixels, y up.
 * @property {(by: Point) => void} move
 * @property {(by: Point) => void} [drop]
 * @property {() => void} [cancel]
 * @property {() => void} [click] In place of them all, if the pointer has not moved.
 */

/**
 * Follows a drag until it is dropped, or Escape takes it back.
 * @param {PointerEvent} press
 * @param {Gesture} gesture
 */
export function followDrag(press, { move, drop, cancel, click }) {
  const following = new AbortController();
  const { signal } = following;
  /** @type {Point | null} */
  let moved = null;
  const end = (/** @type {boolean} */ isDropped) => {
    following.abort();
    if (moved && isDropped) drop?.(moved);
    else if (moved) cancel?.();
    else if (isDropped) click?.();
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    const by = { x: event.clientX - press.clientX, y: press.clientY - event.clientY };
    if (moved || Math.hypot(by.x, by.y) > CLICK_SLACK) move((moved = by));
  };
  addEventListener("pointermove", follow, { signal });
  addEventListener("pointerup", () => end(true), { signal });
  addEventListener("pointercancel", () => end(false), { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && end(false), { signal });
}
