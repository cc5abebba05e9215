// The rules of the selected entity: why each is idle or waiting, and when it last ran.
import { group } from "./groups.js";
import { seconds, view } from "./kit.js";

/** @import {Rule, RuleList} from "../types.js" */

const STATE_ORDER = ["waiting", "due", "off", "idle"];

/** @param {Rule} rule */
function nameOf({ label }) {
  return m("span.name", `${label.replace(/^rule '(.*)'$/s, "$1")}:`);
}

const RuleRow = view(
  (/** @type {{rule: Rule, since: number | null, tickRate: number}} */ { rule, since, tickRate }) => {
    const never = since === null ? "has not run" : `has not run since ${seconds(since, tickRate)}`;
    const history = rule.lastRun === null ? never : `last ran at ${seconds(rule.lastRun, tickRate)}`;
    const isAtRest = rule.state === "idle" || rule.state === "off";
    return m("li", { title: rule.place ?? "" }, [
      m("span.badge", { class: rule.state }, rule.state),
      m("span", [nameOf(rule), " ", m("span.faint", isAtRest ? `${rule.why} · ${history}` : rule.why)]),
    ]);
  },
);

export const Rules = view((/** @type {{rules: RuleList, tickRate: number}} */ { rules, tickRate }) => {
  const { own, others, since } = rules;
  const rows = STATE_ORDER.flatMap((state) =>
    own.flatMap((rule, key) => (rule.state === state ? [m(RuleRow, { key, rule, since, tickRate })] : [])),
  );
  const otherRows = others.map((rule) =>
    m("li", { title: rule.place ?? "" }, m("span", [nameOf(rule), " ", m("span.faint", rule.why)])),
  );
  return group("Rules", [
    m("ul", rows),
    others.length > 0 &&
      m("details#other-rules[open]", [
        m("summary.faint", `For tags that it lacks: ${others.length}`),
        m("ul", otherRows),
      ]),
  ]);
});
