// All about the selected entity.
import { commit } from "../server.js";
import { Abilities } from "./abilities.js";
import { Buffs, Traits } from "./effects.js";
import { Equipment } from "./equipment.js";
import { group } from "./groups.js";
import { view } from "./kit.js";
import { Rules } from "./rules.js";
import { ValueRow } from "./values.js";

/** @import {BuffOffer, Catalogue, Details, ItemOffer} from "../types.js" */

/**
 * @typedef {object} Parts
 * @property {Details | null} details
 * @property {Catalogue} catalogue
 * @property {string} charted
 * @property {number} tickRate
 * @property {BuffOffer | null} buffOffer
 * @property {ItemOffer | null} itemOffer
 */

export const Inspector = view(
  (/** @type {Parts} */ { details, catalogue, charted, tickRate, buffOffer, itemOffer }) => {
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
    const despawn = () => commit(`Despawn ${details.name}`, { kind: "despawn", entity: details.id });
    return m("section#inspector", [
      m(".row", [
        m("h2.name", details.name),
        m("span.faint.grow", [`#${details.id}`, ...details.tags].join(" · ")),
        details.id > 0 && m("button.edits", { onclick: despawn }, "Despawn"),
      ]),
      m(".scrolls", [
        values("Resources", "resource"),
        values("Stats", "stat"),
        m(Buffs, { ...whose, buffs: details.buffs, names: catalogue.buffs, offer: buffOffer }),
        m(Equipment, { ...whose, worn: details.equipment, names: catalogue.items, offer: itemOffer }),
        details.traits.length > 0 && m(Traits, { traits: details.traits }),
        details.id > 0 &&
          catalogue.abilities.length > 0 &&
          m(Abilities, { ...whose, list: details.abilities, names: catalogue.abilities }),
        m(Rules, { rules: details.rules, tickRate }),
        values("Variables", "variable"),
        values("Place", "builtIn"),
      ]),
    ]);
  },
);
