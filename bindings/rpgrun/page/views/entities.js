// The list of entities. Only the rows in sight exist.
import { commit } from "../server.js";
import { ask, currentState, update } from "../store.js";
import { choice, colourOf, fieldOf, form, percent, view, wholeField } from "./kit.js";

/** @import {Catalogue, Entity} from "../types.js" */

const ROW_HEIGHT = 26;
const TALLEST_LIST = Math.max(screen.height, innerHeight);

const Row = view((/** @type {{entity: Entity, isSelected: boolean}} */ { entity, isSelected }) =>
  m(
    "button.entity",
    {
      class: `${isSelected ? "selected" : ""} ${entity.alive || entity.id === 0 ? "" : "dead"}`,
      style: { height: `${ROW_HEIGHT}px`, color: colourOf(entity.team) },
      onclick: () => ask({ selected: entity.id }),
    },
    [
      m("span.dot"),
      m("span.name.grow", entity.name),
      entity.id > 0 && entity.gauge >= 0 && m("span.gauge", m("i", { style: { width: percent(entity.gauge) } })),
    ],
  ),
);

/** @param {Record<string, string>} fields */
function spawn({ name, archetype, team }) {
  const { x = 0, y = 0, scale = 1 } = currentState().camera ?? {};
  const given = name || archetype || "entity";
  const place = { x: Math.round(x), y: Math.round(y + 60 / scale) };
  commit(`Spawn ${given}`, { kind: "spawn", name: given, archetype: archetype || null, team: Number(team), ...place });
}

const Spawner = view((/** @type {{catalogue: Catalogue}} */ { catalogue }) =>
  form("Spawn", spawn, [
    m("input[type=text][name=name][placeholder=Name][aria-label=name]"),
    choice("archetype", ["", ...catalogue.archetypes]),
    wholeField("team", 1),
  ]),
);

export const Entities = view(
  (
    /** @type {{entities: Entity[], selected: number, search: string, scrolled: number, catalogue: Catalogue}} */ parts,
  ) => {
    const { entities, selected, search, scrolled, catalogue } = parts;
    const found = search ? entities.filter(({ name }) => name.toLowerCase().includes(search)) : entities;
    const first = Math.floor(scrolled / ROW_HEIGHT);
    const inSight = found.slice(first, first + TALLEST_LIST / ROW_HEIGHT + 2);
    return m("section#entities", [
      m("h2", ["Entities ", m("span.faint", Math.max(0, entities.length - 1))]),
      m("input[type=search][placeholder=Find by name][aria-label=Find by name]", {
        oninput: (/** @type {Event} */ event) => update({ search: fieldOf(event).value.toLowerCase() }),
      }),
      m(
        ".scrolls",
        { onscroll: (/** @type {Event} */ event) => update({ scrolled: fieldOf(event).scrollTop }) },
        m(
          "div",
          {
            style: {
              height: `${found.length * ROW_HEIGHT}px`,
              paddingTop: `${Math.min(first, found.length) * ROW_HEIGHT}px`,
            },
          },
          inSight.map((entity) => m(Row, { key: entity.id, entity, isSelected: entity.id === selected })),
        ),
      ),
      m(Spawner, { catalogue }),
    ]);
  },
);
