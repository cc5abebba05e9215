// The selected entity's gear, and rolling an item to see what it would change.
import { commit } from "../server.js";
import { ask } from "../store.js";
import { choice, form, numberField, typedNumber } from "./fields.js";
import { forecast, group, remover } from "./groups.js";
import { view } from "./kit.js";

/** @import {Children} from "mithril" */
/** @import {Gear, Item, ItemOffer} from "../types.js" */
/** @import {Fields} from "./fields.js" */
/** @import {Whose} from "./groups.js" */

/**
 * @param {Item} item
 * @param {{place: string, dormant: string[], actions: Children}} parts
 */
function describeItem({ base, level, affixes, lines }, { place, dormant, actions }) {
  const row = (/** @type {string} */ name, /** @type {string} */ text, /** @type {Children} */ more = null) =>
    m(".row", { class: dormant.includes(name) ? "dormant" : "" }, [
      m("span.name", name),
      m("span.faint.grow", dormant.includes(name) ? `${text} · dormant` : text),
      more,
    ]);
  const affixRows = affixes.map(({ name }, at) => row(name, lines[at] === name ? "" : lines[at]));
  return [row(base, `${place} · level ${level}`, actions), m(".affixes", affixRows)];
}

/**
 * @param {Whose} whose
 * @param {ItemOffer} offer
 */
function describeOffer({ entity, owner }, { error, item, changes = [] }) {
  if (error || !item) return m("p#offer.fault", error);
  const withdraw = () => ask({ item: null });
  const equip = () => {
    withdraw();
    commit(`Equip ${owner} with ${item.base}`, { kind: "equip", entity, item });
  };
  const actions = [
    m("button.edits", { onclick: equip }, "Equip"),
    m("button.remove", { "aria-label": "Discard the roll", onclick: withdraw }, "×"),
  ];
  const oncreate = (/** @type {{dom: Element}} */ { dom }) => dom.scrollIntoView({ block: "nearest" });
  return m("#offer", { oncreate }, [describeItem(item, { place: "rolled", dormant: [], actions }), forecast(changes)]);
}

export const Equipment = view(
  (/** @type {Whose & {worn: Gear[], names: string[], offer: ItemOffer | null}} */ parts) => {
    const { entity, owner, worn, names, offer } = parts;
    const row = (/** @type {Gear} */ { slot, item, dormant }) => {
      const actions = remover(`Unequip ${item.base} from ${owner}`, { kind: "unequip", entity, slot });
      return m("li", { key: slot }, describeItem(item, { place: slot, dormant, actions }));
    };
    const roll = (/** @type {Fields} */ { item, level, affixes }) => {
      const seed = Math.floor(Math.random() * 2 ** 31);
      const numbers = { level: typedNumber("level", level), affixes: typedNumber("affixes", affixes) };
      ask({ item: { kind: "equip", entity, base: item, seed, ...numbers } });
    };
    return group("Equipment", [
      m("ul.worn", worn.map(row)),
      names.length > 0 &&
        form("Roll", roll, [choice("item", names), numberField("level", 20), numberField("affixes", 2)]),
      offer && describeOffer({ entity, owner }, offer),
    ]);
  },
);
