// The selected entity's abilities: their cooldowns and stats, and using and learning them.
import { commit } from "../server.js";
import { choice, entityField, form, numberField, typedEntity, typedNumber } from "./fields.js";
import { group } from "./groups.js";
import { format, percent, view } from "./kit.js";
import { ValueRow } from "./values.js";

/** @import {Ability, AbilityList} from "../types.js" */
/** @import {Fields} from "./fields.js" */
/** @import {Whose} from "./groups.js" */

/** @param {Ability} ability */
function describeAbility({ refusal, level, charges, maxCharges, isCasting, isOn }) {
  const state = isCasting ? "being cast" : isOn ? "on" : (refusal ?? "ready");
  const notes = [level !== null && `level ${format(level)}`, maxCharges !== 1 && `${charges} of ${maxCharges}`];
  return [...notes, state].filter(Boolean).join(" · ");
}

/** @param {Ability} ability */
function cooldownOf({ cooldown, readyIn }) {
  const whole = `${Number(cooldown.toFixed(2))} s`;
  const share = readyIn > 0 ? Math.max(0, 1 - readyIn / cooldown) : 1;
  return [
    m("output", { title: "Its cooldown" }, readyIn > 0 ? `${readyIn.toFixed(1)} / ${whole}` : whole),
    m("span.gauge", m("i", { style: { width: percent(share) } })),
  ];
}

const AbilityRow = view((/** @type {Whose & {ability: Ability}} */ { ability, entity, owner }) =>
  m("details.ability", { "data-name": ability.name }, [
    m("summary.row", [
      m("span.name", ability.name),
      m("span.faint.grow", describeAbility(ability)),
      (ability.cooldown > 0 || ability.readyIn > 0) && cooldownOf(ability),
    ]),
    m(
      "div",
      ability.stats.map((value) => m(ValueRow, { key: `${entity} ${value.name}`, entity, owner, value })),
    ),
  ]),
);

const AbilityForms = view((/** @type {Whose & {names: string[]}} */ { entity, owner, names }) => {
  const use = (/** @type {Fields} */ { ability, target }) =>
    commit(`Have ${owner} use ${ability}`, { kind: "use", entity, ability, target: typedEntity("target", target) });
  const learn = (/** @type {Fields} */ { ability, level }) =>
    commit(`Teach ${owner} ${ability}`, { kind: "learn", entity, ability, level: typedNumber("level", level) });
  return [
    form("Use", use, [choice("ability", names), entityField("target")]),
    form("Learn", learn, [choice("ability", names), numberField("level", 1)]),
  ];
});

export const Abilities = view((/** @type {Whose & {list: AbilityList, names: string[]}} */ { list, names, ...whose }) =>
  group("Abilities", [
    m(AbilityForms, { ...whose, names }),
    m(
      "div",
      list.shown.map((ability) => m(AbilityRow, { ...whose, key: ability.name, ability })),
    ),
    list.count > list.shown.length && m("p.faint", `and ${list.count - list.shown.length} more`),
  ]),
);
