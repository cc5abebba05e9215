// The list of entities. Of a long one only the rows in sight exist, so there each has one line.
import { commit } from "../server.js";
import { currentState, select, update } from "../store.js";
import { choice, form, numberField, typedNumber } from "./fields.js";
import { afterDrawing, colourOf, fieldOf, percent, view } from "./kit.js";

/** @import {Catalogue, Entity} from "../types.js" */

const ROW_HEIGHT = 28;
const LONG_LIST = 200;
const TALLEST_LIST = Math.max(screen.height, innerHeight);
/** @type {Record<string, string>} Unicode does not take these apart into a letter and an accent. */
const STROKED = { ø: "o", đ: "d", ł: "l", ı: "i" };

const Row = view((/** @type {{entity: Entity, isSelected: boolean}} */ { entity, isSelected }) =>
  m(
    "button.entity",
    {
      class: `${isSelected ? "selected" : ""} ${entity.alive || entity.id === 0 ? "" : "dead"}`,
      style: { minHeight: `${ROW_HEIGHT}px`, color: colourOf(entity.team) },
      title: [entity.name, ...entity.tags].join(" · "),
      onclick: () => select(entity.id),
    },
    [
      m("span.dot"),
      m("span.name.grow", entity.name),
      entity.id > 0 && entity.gauge >= 0 && m("span.gauge", m("i", { style: { width: percent(entity.gauge) } })),
    ],
  ),
);

// ---- Finding ----

/** @param {string} text */
function folded(text) {
  const letters = text.normalize("NFKD").toLowerCase();
  return letters.replace(/[\u0300-\u036f]/g, "").replace(/[øđłı]/g, (letter) => STROKED[letter]);
}

/** @type {Map<string, string>} A crowd is searched again in each tick, and few of its names are new. */
const foldings = new Map();

/**
 * Those that have each word in their name or a tag.
 * @param {Entity[]} entities
 * @param {string} search
 */
function find(entities, search) {
  const words = folded(search).match(/\S+/g);
  if (!words) {
    foldings.clear();
    return entities;
  }
  return entities.filter(({ name, tags }) => {
    const text = `${name} ${tags}`;
    if (!foldings.has(text)) foldings.set(text, folded(text));
    return words.every((word) => foldings.get(text)?.includes(word));
  });
}

// ---- Spawning ----

/** @param {Record<string, string>} fields */
async function spawn({ name, archetype, team }) {
  const { x = 0, y = 0, scale = 1 } = currentState().camera ?? {};
  const given = name.trim() || archetype || "entity";
  const place = { x: Math.round(x), y: Math.round(y + 60 / scale) };
  const edit = { kind: "spawn", name: given, archetype: archetype || null, team: typedNumber("team", team), ...place };
  const answer = await commit(`Spawn ${given}`, edit);
  if (!answer?.spawned) return;
  select(answer.spawned);
  update({ search: "" });
}

const Spawner = view((/** @type {{catalogue: Catalogue}} */ { catalogue }) =>
  form("Spawn", spawn, [
    m("input[type=text][name=name][placeholder=Name][aria-label=name][autocomplete=off]"),
    choice("archetype", ["", ...catalogue.archetypes]),
    numberField("team", 1),
  ]),
);

// ---- The list ----

/**
 * Scrolls to an entity once, when it has been selected elsewhere.
 * @param {HTMLElement} list
 * @param {Entity[]} found
 * @param {number} selected
 */
function reveal(list, found, selected) {
  const place = list.dataset.revealed === String(selected) ? -1 : found.findIndex(({ id }) => id === selected);
  if (place < 0) return;
  const row = list.querySelector(".selected");
  list.dataset.revealed = String(selected);
  if (row) row.scrollIntoView({ block: "nearest" });
  else list.scrollTop = place * ROW_HEIGHT;
}

/** @typedef {{entities: Entity[], selected: number, search: string, scrolled: number, catalogue: Catalogue}} Parts */

export const Entities = view((/** @type {Parts} */ { entities, selected, search, scrolled, catalogue }) => {
  const found = find(entities, search);
  const isLong = found.length > LONG_LIST;
  const first = isLong ? Math.min(Math.floor(scrolled / ROW_HEIGHT), found.length) : 0;
  const rows = found
    .slice(first, isLong ? first + TALLEST_LIST / ROW_HEIGHT + 2 : LONG_LIST)
    .map((entity) => m(Row, { key: entity.id, entity, isSelected: entity.id === selected }));
  const scrolling = {
    class: isLong ? "long" : "",
    onscroll: (/** @type {Event} */ event) => update({ scrolled: fieldOf(event).scrollTop }),
    ...afterDrawing((/** @type {HTMLElement} */ list) => reveal(list, found, selected)),
  };
  return m("section#entities", [
    m("h2", ["Entities ", m("span.faint", Math.max(0, entities.length - 1))]),
    m("input[type=search][placeholder=Find a name or tag][aria-label=Find a name or tag]", {
      value: search,
      oninput: (/** @type {Event} */ event) => update({ search: fieldOf(event).value }),
    }),
    m(".scrolls", scrolling, [
      m("div", { style: { minHeight: `${found.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` } }, rows),
      found.length === 0 && entities.length > 0 && m("p.faint", `No name or tag matches “${search.trim()}”.`),
    ]),
    m(Spawner, { catalogue }),
  ]);
});
