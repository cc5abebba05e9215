// One value of the selected entity: its explanation, a slider and a field.
import { commit, preview, send } from "../server.js";
import { ask } from "../store.js";
import { afterDrawing, fieldOf, format, view } from "./kit.js";

/** @import {Value} from "../types.js" */
/** @typedef {(value: number | boolean, isPreview?: boolean) => Promise<unknown> | void} Assign */

/**
 * A control shows the world's value, except while the user is in the middle of changing it.
 * @param {(control: HTMLInputElement) => void} show
 */
function whileUntouched(show) {
  return afterDrawing((/** @type {HTMLInputElement} */ control) => control.dataset.editing || show(control));
}

/**
 * Ends the change, and goes back to the last known value, since the world may refuse or clamp this one.
 * @param {Event} event
 * @param {Assign} assign
 */
function finish(event, assign) {
  const control = fieldOf(event);
  if (!control.dataset.editing) return;
  const { valueAsNumber } = control;
  delete control.dataset.editing;
  if (control.type === "number") control.value = control.dataset.shown ?? "";
  if (Number.isFinite(valueAsNumber)) assign(valueAsNumber);
  else send("cancel");
}

/**
 * @param {number} base
 * @param {number | null} maximum
 */
function rangeAround(base, maximum) {
  const magnitude = 10 ** Math.floor(Math.log10(Math.abs(maximum || base) || 10));
  const max = maximum ?? Math.max(1, Math.ceil((2 * (Math.abs(base) || 50)) / magnitude) * magnitude);
  return { min: base < 0 ? -max : 0, max, step: max >= 20 ? 1 : max >= 5 ? 0.1 : 0.01 };
}

/**
 * @param {Value} value
 * @param {number} base
 * @param {Assign} assign
 */
function slider({ name, maximum }, base, assign) {
  const end = (/** @type {Event} */ event) => finish(event, assign);
  return m("input[type=range]", {
    "aria-label": `${name} slider`,
    ...whileUntouched((control) => {
      // Its range stays while it is in use, or the thumb would jump back to the middle at each drop.
      const fits = control.max !== "" && base >= Number(control.min) && base <= Number(control.max);
      if (maximum !== null || !fits || !control.matches(":focus")) Object.assign(control, rangeAround(base, maximum));
      control.valueAsNumber = base;
    }),
    oninput: (/** @type {Event} */ event) => {
      fieldOf(event).dataset.editing = "yes";
      assign(fieldOf(event).valueAsNumber, true);
    },
    onchange: end,
    onpointerup: end,
    onblur: end,
  });
}

/**
 * @param {Value} value
 * @param {Assign} assign
 */
function field({ name, kind, base }, assign) {
  const end = (/** @type {Event} */ event) => finish(event, assign);
  return m("input[type=number][step=any]", {
    "aria-label": name,
    title: kind === "stat" ? "Its base" : name,
    ...afterDrawing((/** @type {HTMLInputElement} */ control) => {
      control.dataset.shown = format(base);
      if (control.dataset.editing || control.value === format(base)) return;
      control.value = format(base);
      // Or what is typed next would be added to a number that the user has not seen.
      if (control.matches(":focus")) control.select();
    }),
    oninput: (/** @type {Event} */ event) => (fieldOf(event).dataset.editing = "yes"),
    onchange: end,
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

export const ValueRow = view(
  (
    /** @type {{entity: number, owner: string, value: Value, isCharted?: boolean}} */ {
      entity,
      owner,
      value,
      isCharted,
    },
  ) => {
    const { name, base, maximum, explanation } = value;
    /** @type {Assign} */
    const assign = (given, isPreview) =>
      (isPreview ? preview : commit)(`Set ${name} of ${owner} to ${given}`, {
        kind: "set",
        entity,
        name,
        value: given,
      });
    const heading = [
      m("span.name.grow", { class: isCharted ? "charted" : "" }, name),
      m("output", { class: value.value === base ? "" : "modified" }, format(value.value)),
      maximum !== null && m("span.faint", `/ ${format(maximum)}`),
    ];
    // Without `isCharted` it is a value that snapshots do not keep, and so has no chart.
    const onclick = () => isCharted === undefined || ask({ charted: name });
    return m(".value", { "data-name": name }, [
      explanation === null
        ? m("button.heading", { onclick }, heading)
        : m("details", [m("summary.heading", { onclick }, heading), m("pre", explanation)]),
      m(
        ".controls.edits",
        typeof base === "boolean"
          ? checkbox(value, assign)
          : [value.kind !== "builtIn" && slider(value, base, assign), field(value, assign)],
      ),
    ]);
  },
);
