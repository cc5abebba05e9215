// Errors and warnings, and below them what happened up to this tick, newest first.
import { send } from "../server.js";
import { LOG_LINES, haveSameParts } from "../state.js";
import { ask } from "../store.js";
import { fieldOf, view } from "./kit.js";

/** @import {LogLine, Problem} from "../types.js" */

/** @type {import("mithril").Component<{line: LogLine, key: string}, {}>} */
const Line = {
  // Lines move down the list, so an equal one need not be the same object.
  onbeforeupdate: ({ attrs }, old) => !haveSameParts(attrs.line, old.attrs.line),
  view: ({ attrs: { line } }) =>
    m("li", [
      m("span.faint.tick", line.tick),
      m("span.topic", { "data-topic": line.topic }, line.topic),
      m("span", line.text),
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

/** @param {Event} event */
function onscroll(event) {
  ask({ logLines: fieldOf(event).scrollTop > 0 ? LOG_LINES.all : LOG_LINES.inSight });
}

export const Log = view(
  (/** @type {{log: LogLine[], problems: Problem[], logFilter: string, logsSelected: boolean}} */ parts) => {
    const { log, problems, logFilter, logsSelected } = parts;
    return m("section#log", [
      m(".row", [
        m("h2", "Log"),
        m("input.grow[type=search][aria-label=Filter the log]", {
          placeholder: "Filter by words, such as: damage fire",
          oninput: (/** @type {Event} */ event) => ask({ logFilter: fieldOf(event).value }),
        }),
        m("label", [
          m("input[type=checkbox]", { checked: logsSelected, onchange: () => ask({ logsSelected: !logsSelected }) }),
          "selected only",
        ]),
        problems.length > 0 && m("button", { onclick: () => send("clear") }, "Clear errors"),
      ]),
      m(".scrolls", { onscroll }, [
        m(Problems, { problems }),
        m(
          "ol#lines",
          log.map((line) => m(Line, { key: line.key, line })),
        ),
        log.length === 0 && m("p.faint", logFilter || logsSelected ? "No line matches." : "Nothing has happened yet."),
      ]),
    ]);
  },
);
