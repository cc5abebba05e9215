// The timeline: a scrubber, and the selected entity's buffs and one of its values.
import { sendLatest } from "../server.js";
import { ask } from "../store.js";
import { afterDrawing, fieldOf, format, percent, view } from "./kit.js";

/** @import {Details, Permissions, Timeline as History} from "../types.js" */

/**
 * From 0 to 1.
 * @param {History} timeline
 * @param {number} tick
 */
function along({ first, last }, tick) {
  return (tick - first) / Math.max(1, last - first);
}

const Chart = view((/** @type {{timeline: History}} */ { timeline }) => {
  const values = timeline.samples.flatMap(([, value]) => value ?? []);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  let isDrawing = false;
  const steps = timeline.samples.map(([tick, value]) => {
    const [x, y] = [along(timeline, tick), 0.95 - (0.9 * ((value ?? 0) - low)) / (high - low || 1)];
    const step = value === null ? "" : isDrawing ? `H${x}V${y}` : `M${x} ${y}`;
    isDrawing = value !== null;
    return step;
  });
  return m(".track.chart", [
    m("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, m("path", { d: steps.join("") })),
    m("span.high.faint", format(high)),
    m("span.low.faint", format(low)),
  ]);
});

const Bars = view((/** @type {{timeline: History}} */ { timeline }) => {
  const bar = (/** @type {[number, number]} */ [from, to]) =>
    m("i", { style: { left: percent(along(timeline, from)), right: percent(1 - along(timeline, to)) } });
  return m(
    "#bars",
    Object.entries(timeline.bars).map(([name, spans]) =>
      m(".lane", { key: `buff ${name}` }, [m("span.name", name), m(".track", spans.map(bar))]),
    ),
  );
});

const Scrubber = view(
  (/** @type {{timeline: History, tick: number, disabled: boolean}} */ { timeline, tick, disabled }) =>
    m(".track", [
      m(
        ".marks",
        timeline.edits.map((edit) => m("b", { style: { left: percent(along(timeline, edit)) } })),
      ),
      m("input[type=range][aria-label=Tick]", {
        disabled,
        ...afterDrawing((/** @type {HTMLInputElement} */ control) => {
          Object.assign(control, { min: timeline.first, max: timeline.last });
          if (!control.matches(":active")) control.valueAsNumber = tick;
        }),
        oninput: (/** @type {Event} */ event) => sendLatest("scrub", { tick: fieldOf(event).valueAsNumber }),
      }),
    ]),
);

/**
 * @typedef {object} Parts
 * @property {History} timeline
 * @property {number} tick
 * @property {number} tickRate
 * @property {Permissions} may
 * @property {Details | null} details
 * @property {string} charted
 */

export const Timeline = view((/** @type {Parts} */ { timeline, tick, tickRate, may, details, charted }) => {
  const seconds = (/** @type {number} */ ticks) => (ticks / tickRate).toFixed(1);
  const options = (details?.values ?? []).map(({ name }) =>
    m("option", { key: `value ${name}`, value: name, selected: name === charted }, name),
  );
  const onchange = (/** @type {Event} */ event) => ask({ charted: fieldOf(event).value });
  return m("section#timeline", [
    m(".lane", [
      m("span.faint", `${seconds(timeline.first)} – ${seconds(timeline.last)} s`),
      m(Scrubber, { timeline, tick, disabled: !may.scrub }),
    ]),
    m(
      ".scrolls",
      m(".lanes", [
        m(".lane", [m("select[aria-label=Charted value]", { onchange }, options), m(Chart, { timeline })]),
        m(Bars, { timeline }),
        m(".playhead", m("b", { style: { left: percent(along(timeline, tick)) } })),
      ]),
    ),
  ]);
});
