// Errors and warnings, and below them what happened up to this tick, newest first.
import { send } from "../server.js";
import { haveSameParts } from "../state.js";
import { ask } from "../store.js";
import { fieldOf, view } from "./kit.js";

/** @import {LogLine, Problem, Status} from "../types.js" */

const LINE_HEIGHT = 18;
const ALL_LINES = 200;

/** @type {import("mithril").Component<{line: LogLine, key: string}, {}>} */
const Line = {
  // Lines move down the list, so an equal one need not be the same object.
  onbeforeupdate: ({ attrs }, old) => !haveSameParts(attrs.line, old.attrs.line),
  view: ({ attrs: { line } }) =>
    m("li", { class: line.topic === "print" ? "print" : "" }, [
      m("span.faint.tick", line.tick),
      m("span.topic", { "data-topic": line.topic }, line.topic),
      line.account === null ? m("span", line.text) : m("details", [m("summary", line.text), m("pre", line.account)]),
    ]),
};

const Problems = view((/** @type {{problems: Problem[]}} */ { problems }) =>
  m(
    "ul#problems",
    problems.map(({ isError, message, count }) => {
      const [headline, traceback] = message.split(/\n(?=stack traceback:)/);
      const heading = count > 1 ? `${headline} (${count} times)` : headline;
      const content = traceback ? m("details", [m("summary", heading), m("pre", traceback)]) : heading;
      return m("li", { class: isError ? "error" : "warning" }, content);
    }),
  ),
);

/** @param {Status} status */
function describeOutdated({ outdated, isAttached }) {
  const files = outdated.join(", ");
  return isAttached
    ? `The game has an older version of ${files} than the disk.`
    : `This tick has an older version of ${files}. Playing on brings in the one that you saved.`;
}

/**
 * Laying out lines is the dearest part of drawing, so the log has only those in sight until it is scrolled.
 * @param {Element} list
 */
function askForLines({ scrollTop, clientHeight }) {
  ask({ logLines: scrollTop > 0 ? ALL_LINES : Math.ceil(clientHeight / LINE_HEIGHT) + 2 });
}

/** @typedef {{log: LogLine[], logFilter: string, logsSelected: boolean, logsRules: boolean}} LineParts */

const Lines = view((/** @type {LineParts} */ { log, logFilter, logsSelected, logsRules }) => {
  const hidden = logsRules ? "" : " Those of rules and events are hidden.";
  const lack = logFilter.trim() || logsSelected ? `No line matches.${hidden}` : "Nothing has happened yet.";
  const oncreate = (/** @type {{dom: Element}} */ { dom }) => new ResizeObserver(() => askForLines(dom)).observe(dom);
  return m(".scrolls", { oncreate, onscroll: (/** @type {Event} */ event) => askForLines(fieldOf(event)) }, [
    m(
      "ol#lines",
      log.map((line) => m(Line, { key: line.key, line })),
    ),
    log.length === 0 && m("p.faint", lack),
  ]);
});

/**
 * @param {string} label
 * @param {"logsSelected" | "logsRules"} option
 * @param {boolean} checked
 */
function toggle(label, option, checked) {
  return m("label", [m("input[type=checkbox]", { checked, onchange: () => ask({ [option]: !checked }) }), label]);
}

export const Log = view((/** @type {LineParts & {problems: Problem[], status: Status}} */ parts) => {
  const { problems, status, ...lineParts } = parts;
  return m("section#log", [
    m(".row", [
      m("h2", "Log"),
      m("input.grow[type=search][aria-label=Filter the log]", {
        placeholder: "Filter, such as: damage fire",
        defaultValue: parts.logFilter,
        oninput: (/** @type {Event} */ event) => ask({ logFilter: fieldOf(event).value }),
      }),
      toggle("selected only", "logsSelected", parts.logsSelected),
      toggle("rules and events", "logsRules", parts.logsRules),
      problems.length > 0 && m("button", { onclick: () => send("clear") }, "Clear errors"),
    ]),
    m(Problems, { problems }),
    status.outdated.length > 0 && m("p#outdated", describeOutdated(status)),
    m(Lines, lineParts),
  ]);
});
