// All about the selected entity.
import { commit } from "../server.js";
import { choice, form, format, view, wholeField } from "./kit.js";
import { ValueRow } from "./values.js";

/** @import {Children} from "mithril" */
/** @import {Ability, AbilityList, Catalogue, Details, Effect, Gear, Rule} from "../types.js" */
/** @typedef {{entity: number, owner: string}} Whose */

/**
 * @param {string} title
 * @param {Children} content
 */
function group(title, content) {
  return m("details.group[open]", { id: title.toLowerCase() }, [m("summary", title), m("div", content)]);
}

/**
 * @param {string} label
 * @param {import("../types.js").Edit} edit
 */
function remover(label, edit) {
  return m("button.remove.edits", { title: label, "aria-label": label, onclick: () => commit(label, edit) }, "×");
}

/** @param {Effect} effect */
function describeEffect({ source, shield, isActive, isPaused }) {
  const notes = [source && `from ${source}`, shield !== null && `shield ${format(shield)}`];
  return [...notes, !isActive && "dormant", isPaused && "paused"].filter(Boolean).join(" · ");
}

const BuffRow = view((/** @type {Whose & {buff: Effect}} */ { entity, owner, buff }) =>
  m("li.row", [
    m("span.name", buff.stacks > 1 ? `${buff.name} ×${buff.stacks}` : buff.name),
    m("span.faint.grow", describeEffect(buff)),
    m("output", buff.remaining === null ? "∞" : `${buff.remaining.toFixed(1)} s`),
    remover(`Remove ${buff.name} from ${owner}`, { kind: "remove", entity, buff: buff.name }),
  ]),
);

const Buffs = view((/** @type {Whose & {buffs: Effect[], names: string[]}} */ { entity, owner, buffs, names }) =>
  group("Buffs", [
    m(
      "ul",
      buffs.map((buff) => m(BuffRow, { key: buff.key, entity, owner, buff })),
    ),
    names.length > 0 &&
      form("Apply", ({ buff }) => commit(`Apply ${buff} to ${owner}`, { kind: "apply", entity, buff }), [
        choice("buff", names),
      ]),
  ]),
);

/** @param {Ability} ability */
function describeAbility({ refusal, level, charges, maxCharges, isCasting, isOn }) {
  const state = isCasting ? "being cast" : isOn ? "on" : (refusal ?? "ready");
  const notes = [level !== null && `level ${format(level)}`, maxCharges !== 1 && `${charges} of ${maxCharges}`];
  return [...notes, state].filter(Boolean).join(" · ");
}

const AbilityRow = view((/** @type {Whose & {ability: Ability, charted: string}} */ { ability, charted, ...whose }) =>
  m("details.ability", { "data-name": ability.name }, [
    m("summary.row", [
      m("span.name", ability.name),
      m("span.faint.grow", describeAbility(ability)),
      ability.readyIn > 0 && m("output", `${ability.readyIn.toFixed(1)} s`),
    ]),
    m(
      "div",
      ability.stats.map((value) =>
        m(ValueRow, { key: `${whose.entity} ${value.name}`, ...whose, value, isCharted: value.name === charted }),
      ),
    ),
  ]),
);

const AbilityForms = view((/** @type {Whose & {names: string[]}} */ { entity, owner, names }) => {
  const use = (/** @type {Record<string, string>} */ { ability, target }) =>
    commit(`Have ${owner} use ${ability}`, { kind: "use", entity, ability, target: target ? Number(target) : null });
  const learn = (/** @type {Record<string, string>} */ { ability, level }) =>
    commit(`Teach ${owner} ${ability}`, { kind: "learn", entity, ability, level: Number(level) });
  return [
    form("Use", use, [
      choice("ability", names),
      m("label", ["on #", m("input[type=number][min=1]", { name: "target" })]),
    ]),
    form("Learn", learn, [choice("ability", names), wholeField("level", 1)]),
  ];
});

const Abilities = view(
  (/** @type {Whose & {list: AbilityList, names: string[], charted: string}} */ { list, names, charted, ...whose }) =>
    group("Abilities", [
      m(AbilityForms, { ...whose, names }),
      m(
        "div",
        list.shown.map((ability) => m(AbilityRow, { ...whose, key: ability.name, ability, charted })),
      ),
      list.count > list.shown.length && m("p.faint", `and ${list.count - list.shown.length} more`),
    ]),
);

const Equipment = view((/** @type {Whose & {worn: Gear[], names: string[]}} */ { entity, owner, worn, names }) => {
  const row = (/** @type {Gear} */ { slot, base, level, lines }) =>
    m("li", { key: slot }, [
      m(".row", [
        m("span.name", base),
        m("span.faint.grow", `${slot} · level ${level}`),
        remover(`Unequip ${base} from ${owner}`, { kind: "unequip", entity, slot }),
      ]),
      m(".affixes", lines.join("\n")),
    ]);
  const equip = (/** @type {Record<string, string>} */ { item, level, affixes }) =>
    commit(`Equip ${owner} with ${item}`, {
      kind: "equip",
      entity,
      item,
      level: Number(level),
      affixes: Number(affixes),
    });
  return group("Equipment", [
    m("ul", worn.map(row)),
    names.length > 0 && form("Roll", equip, [choice("item", names), wholeField("level", 20), wholeField("affixes", 2)]),
  ]);
});

const RuleRow = view((/** @type {{rule: Rule}} */ { rule }) =>
  m("li", { title: rule.place ?? "" }, [
    m("span.badge", { class: rule.state }, rule.state),
    m("span", [m("span.name", rule.label.replace(/^rule '(.*)'$/s, "$1")), " ", m("span.faint", rule.why)]),
  ]),
);

const STATE_ORDER = ["waiting", "due", "off", "idle"];

const Rules = view((/** @type {{rules: Rule[]}} */ { rules }) => {
  const rows = STATE_ORDER.flatMap((state) =>
    rules.flatMap((rule, key) => (rule.state === state ? [m(RuleRow, { key, rule })] : [])),
  );
  return group("Rules", m("ul", rows));
});

export const Inspector = view(
  (/** @type {{details: Details | null, catalogue: Catalogue, charted: string}} */ { details, catalogue, charted }) => {
    if (!details) return m("section#inspector", m("p.faint", "Select an entity in the list or on the map."));
    const whose = { entity: details.id, owner: details.name };
    const ofAbilities = new Set(details.abilities.shown.flatMap(({ stats }) => stats.map(({ name }) => name)));
    const values = (/** @type {string} */ title, /** @type {string} */ kind) => {
      const rows = details.values
        .filter((value) => value.kind === kind && !ofAbilities.has(value.name))
        .map((value) =>
          m(ValueRow, { key: `${details.id} ${value.name}`, ...whose, value, isCharted: value.name === charted }),
        );
      return rows.length > 0 && group(title, rows);
    };
    return m("section#inspector", [
      m(".row", [
        m("h2.name", details.name),
        m("span.faint.grow", [`#${details.id}`, ...details.tags].join(" · ")),
        details.id > 0 &&
          m(
            "button.edits",
            { onclick: () => commit(`Despawn ${details.name}`, { kind: "despawn", entity: details.id }) },
            "Despawn",
          ),
      ]),
      m(".scrolls", [
        values("Resources", "resource"),
        values("Stats", "stat"),
        m(Buffs, { ...whose, buffs: details.buffs, names: catalogue.buffs }),
        m(Equipment, { ...whose, worn: details.equipment, names: catalogue.items }),
        details.id > 0 &&
          catalogue.abilities.length > 0 &&
          m(Abilities, { ...whose, list: details.abilities, names: catalogue.abilities, charted }),
        m(Rules, { rules: details.rules }),
        values("Variables", "variable"),
        values("Place", "builtIn"),
        details.traits.length > 0 && group("Traits", details.traits.map(({ name }) => name).join(", ")),
      ]),
    ]);
  },
);
