// The edges by which the panels are resized.
import { currentState, update } from "../store.js";
import { followDrag } from "./gestures.js";
import { view } from "./kit.js";

/** @import {Sizes} from "../types.js" */
/** @import {Point} from "./paint.js" */

const SMALLEST = { entities: 120, inspector: 300, timeline: 44, log: 90 };
const KEY_STEP = 24;

/** @type {Record<keyof Sizes, Point>} The direction in which each panel grows, y up. */
const GROWTH = {
  entities: { x: 1, y: 0 },
  inspector: { x: -1, y: 0 },
  timeline: { x: 0, y: 1 },
  log: { x: 0, y: 1 },
};

/** @type {Record<string, Point>} */
const ARROWS = {
  ArrowLeft: { x: -KEY_STEP, y: 0 },
  ArrowRight: { x: KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: KEY_STEP },
  ArrowDown: { x: 0, y: -KEY_STEP },
};

/**
 * The map has what is left, and the others give way before it is gone.
 * @param {Sizes} sizes
 */
export function gridOf(sizes) {
  const track = (/** @type {keyof Sizes} */ panel) => `minmax(${SMALLEST[panel]}px, ${sizes[panel]}px)`;
  return {
    gridTemplateColumns: `${track("entities")} minmax(280px, 1fr) ${track("inspector")}`,
    gridTemplateRows: `auto minmax(80px, 1fr) ${track("timeline")} ${track("log")}`,
  };
}

/**
 * Gives a function that resizes the panel from the size that it has now.
 * @param {keyof Sizes} panel
 */
function resizer(panel) {
  const { x, y } = GROWTH[panel];
  const element = /** @type {HTMLElement} */ (document.getElementById(panel));
  const size = x ? element.offsetWidth : element.offsetHeight;
  return (/** @type {Point} */ by) =>
    update({ sizes: { ...currentState().sizes, [panel]: Math.max(SMALLEST[panel], size + x * by.x + y * by.y) } });
}

/** @param {keyof Sizes} panel */
function splitter(panel) {
  const onpointerdown = (/** @type {PointerEvent} */ press) => {
    const { sizes } = currentState();
    press.preventDefault();
    followDrag(press, { move: resizer(panel), cancel: () => update({ sizes }) });
  };
  return m(".splitter[role=separator][tabindex=0]", {
    "aria-label": `Resize the ${panel}`,
    "aria-orientation": GROWTH[panel].x ? "vertical" : "horizontal",
    "data-panel": panel,
    onpointerdown,
    onkeydown: (/** @type {KeyboardEvent} */ { key }) => key in ARROWS && resizer(panel)(ARROWS[key]),
  });
}

export const Splitters = view((/** @type {{sizes: Sizes}} */ { sizes }) =>
  /** @type {(keyof Sizes)[]} */ (Object.keys(sizes)).map(splitter),
);
