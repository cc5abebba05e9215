// One value of the selected entity: its explanation, a slider and a field.
import { commit, preview, send } from "../server.js";
import { ask } from "../store.js";
import { typedNumber } from "./fields.js";
import { afterDrawing, fieldOf, format, view } from "./kit.js";

/** @import {Typed, Value} from "../types.js" */
/** @import {Whose} from "./groups.js" */
/** @typedef {(value: number | boolean | Typed, isPreview?: boolean) => Promise<unknown> | void} Assign */

/** A step is the least power of ten of which a slider has no more than these. */
const MOST_STEPS = 700;
/** A bound that is this many times the value is only a safeguard, and would make the slider too coarse. */
const FAR_BOUND = 20;

// ---- The slider. `editing` is set while the user is in the middle of a change, when the world's value is not shown.

/**
 * @param {Value} value
 * @param {number} base
 */
function rangeOf({ kind, size, isWhole, ...bounds }, base) {
  const magnitude = 10 ** Math.floor(Math.log10(size || 5));
  const reach = Math.ceil((2 * (size || 5)) / magnitude) * magnitude;
  const isNear = (/** @type {number} */ bound) =>
    kind === "resource" || !size || bound <= Math.max(1, FAR_BOUND * size);
  const high = Math.max(base, bounds.max !== null && isNear(bounds.max) ? bounds.max : reach);
  const low = Math.min(base, bounds.min !== null && isNear(-bounds.min) ? bounds.min : base < 0 ? -reach : 0);
  const decimals = Math.min(isWhole ? 0 : 6, -Math.ceil(Math.log10((high - low || 1) / MOST_STEPS)));
  const rounded = (/** @type {number} */ number) => Number(number.toFixed(6));
  const step = rounded(10 ** -decimals);
  // Steps count from the low end, which must therefore be a round number.
  return { min: rounded(Math.floor(rounded(low / step)) * step), max: rounded(high), step };
}

/**
 * @param {Value} value
 * @param {number} base
 * @param {Assign} assign
 */
function slider(value, base, assign) {
  const show = (/** @type {HTMLInputElement} */ control) => {
    // Its range stays while it is in use, or the thumb would jump back to the middle at each drop.
    const fits = control.max !== "" && base >= Number(control.min) && base <= Number(control.max);
    if (value.kind === "resource" || !fits || !control.matches(":focus")) Object.assign(control, rangeOf(value, base));
    control.valueAsNumber = base;
  };
  const end = (/** @type {Event} */ event) => {
    const control = fieldOf(event);
    if (control.dataset.editing === "yes") assign(control.valueAsNumber);
    else if (control.dataset.editing) show(control);
    delete control.dataset.editing;
  };
  return m("input[type=range]", {
    "aria-label": `${value.name} slider`,
    ...afterDrawing((/** @type {HTMLInputElement} */ control) => control.dataset.editing || show(control)),
    oninput: (/** @type {Event} */ event) => {
      const control = fieldOf(event);
      if ((control.dataset.editing ??= "yes") === "yes") assign(control.valueAsNumber, true);
    },
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Escape" || !fieldOf(event).dataset.editing) return;
      fieldOf(event).dataset.editing = "cancelled";
      send("cancel");
    },
    onchange: end,
    onpointerup: end,
    onblur: end,
  });
}

// ---- The field ----

/**
 * @param {Value} value
 * @param {Assign} assign
 */
function field({ name, kind, base }, assign) {
  const shown = format(base);
  const show = (/** @type {HTMLInputElement} */ control) => {
    delete control.dataset.editing;
    // It only grows, or a value that regenerates would shake its row.
    control.size = Math.max(shown.length, Number(control.getAttribute("size")));
    control.style.minWidth = `calc(${control.size}ch + 16px)`;
    if (control.value === shown) return;
    control.value = shown;
    // Or what is typed next would be added to a number that the user has not seen.
    if (control.matches(":focus")) control.select();
  };
  // It goes back to the last known value, since the world may refuse or clamp this one.
  const end = (/** @type {Event} */ event) => {
    const control = fieldOf(event);
    if (control.dataset.editing) assign(typedNumber(name, control.value));
    show(control);
  };
  return m("input.number[type=text][autocomplete=off]", {
    "aria-label": name,
    title: kind === "stat" ? "Its base" : name,
    ...afterDrawing((/** @type {HTMLInputElement} */ control) => control.dataset.editing || show(control)),
    oninput: (/** @type {Event} */ event) => (fieldOf(event).dataset.editing = "yes"),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Escape") show(fieldOf(event));
      if (event.key === "Enter") end(event);
    },
    onblur: end,
  });
}

/**
 * @param {Value} value
 * @param {Assign} assign
 */
function checkbox({ name, base }, assign) {
  return m("input[type=checkbox]", {
    "aria-label": name,
    checked: base,
    disabled: name === "alive",
    onclick: (/** @type {Event} */ event) => {
      event.preventDefault();
      assign(!base);
    },
  });
}

// ---- The row ----

/**
 * For a base that is declared as a formula.
 * @param {Whose} whose
 * @param {Value} value
 */
function formulaNote({ entity, owner }, { name, formula, hasOwnBase }) {
  if (!hasOwnBase) return m(".formula.faint", `= ${formula}`);
  const onclick = () => commit(`Give ${name} of ${owner} its formula again`, { kind: "reset", entity, name });
  return m(".formula.row.replaced", [
    m("span.grow", ["set in place of ", m("s", formula)]),
    m("button.edits", { onclick }, "Use the formula"),
  ]);
}

export const ValueRow = view((/** @type {Whose & {value: Value, isCharted?: boolean}} */ parts) => {
  const { entity, owner, value, isCharted } = parts;
  const { name, kind, base, max, explanation } = value;
  /** @type {Assign} */
  const assign = (given, isPreview) => {
    const label = `Set ${name} of ${owner} to ${typeof given === "object" ? given.typed.trim() : given}`;
    return (isPreview ? preview : commit)(label, { kind: "set", entity, name, value: given });
  };
  const heading = [
    m("span.name.grow", { class: isCharted ? "charted" : "" }, name),
    m("output", { class: value.value === base ? "" : "modified" }, format(value.value)),
    kind === "resource" && max !== null && m("span.faint", `/ ${format(max)}`),
  ];
  // Without `isCharted` it is a value that snapshots do not keep, and so has no chart.
  const onclick = () => isCharted === undefined || ask({ charted: name });
  return m(".value", { "data-name": name }, [
    explanation === null
      ? m("button.heading", { onclick }, heading)
      : m("details", m("summary.heading", { onclick }, heading)),
    m(
      ".controls.edits",
      typeof base === "boolean"
        ? checkbox(value, assign)
        : [kind !== "builtIn" && slider(value, base, assign), field(value, assign)],
    ),
    value.formula !== null && formulaNote({ entity, owner }, value),
    explanation !== null && m("pre", explanation),
  ]);
});
