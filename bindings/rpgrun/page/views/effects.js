// The selected entity's buffs and traits, and applying a buff.
import { commit } from "../server.js";
import { share } from "../state.js";
import { ask, currentState } from "../store.js";
import { choice, entityField, fieldsOf, form, numberField, typedEntity, typedNumber } from "./fields.js";
import { forecast, group, remover } from "./groups.js";
import { afterDrawing, format, view } from "./kit.js";

/** @import {BuffOffer, Effect} from "../types.js" */
/** @import {Fields} from "./fields.js" */
/** @import {Whose} from "./groups.js" */

/** Before the name of a param's field, which could otherwise be that of another field. */
const PARAM = "param ";

/** @param {Effect} effect */
function describeEffect({ source, shield, isActive, isPaused }) {
  const notes = [source && `from ${source}`, shield !== null && `shield ${format(shield)}`];
  return [...notes, !isActive && "dormant", isPaused && "paused"].filter(Boolean).join(" · ");
}

/**
 * @param {Effect} effect
 * @param {import("mithril").Children[]} [more]
 */
function effectRow(effect, more = []) {
  return m("li.row", { class: effect.isActive ? "" : "dormant" }, [
    m("span.name", effect.stacks > 1 ? `${effect.name} ×${effect.stacks}` : effect.name),
    m("span.faint.grow", describeEffect(effect)),
    ...more,
  ]);
}

const BuffRow = view((/** @type {Whose & {buff: Effect}} */ { entity, owner, buff }) =>
  effectRow(buff, [
    m("output", buff.remaining === null ? "∞" : `${buff.remaining.toFixed(1)} s`),
    remover(`Remove ${buff.name} from ${owner}`, { kind: "remove", entity, buff: buff.name, key: buff.key }),
  ]),
);

/**
 * @param {number} entity
 * @param {Fields} fields
 */
function application(entity, { buff, source, stacks, ...others }) {
  const params = Object.entries(others)
    .filter(([, text]) => text.trim())
    .map(([field, text]) => [field.slice(PARAM.length), typedNumber(field.slice(PARAM.length), text)]);
  const options = { source: typedEntity("source", source), stacks: typedNumber("stacks", stacks) };
  return { kind: "apply", entity, buff, ...options, params: Object.fromEntries(params) };
}

/** @param {BuffOffer} offer */
function describeOffer({ error, changes = [], buff }) {
  if (error) return m("p.forecast.fault", error);
  if (!buff) return m("p.forecast.fault", "would be refused");
  const notes = [buff.shield !== null && `shield ${format(buff.shield)}`, !buff.isActive && "would be dormant"];
  return forecast(
    changes,
    notes.filter((note) => note !== false),
  );
}

const Applier = view((/** @type {Whose & {names: string[], offer: BuffOffer | null}} */ parts) => {
  const { entity, owner, names, offer } = parts;
  const propose = (/** @type {HTMLFormElement} */ element) =>
    ask({ buff: share(currentState().query.buff, application(entity, fieldsOf(element))) });
  const paramField = (/** @type {[string, number]} */ [name, placeholder]) =>
    m("label", { key: name }, [name, m("input.number[type=text]", { name: PARAM + name, placeholder })]);
  const fields = [
    choice("buff", names),
    entityField("source"),
    numberField("stacks", 1),
    Object.entries(offer?.buff?.params ?? {}).map(paramField),
    m(".grow", offer && describeOffer(offer)),
  ];
  return form("Apply", (given) => commit(`Apply ${given.buff} to ${owner}`, application(entity, given)), fields, {
    ...afterDrawing(propose),
    oninput: (/** @type {Event} */ { currentTarget }) => propose(/** @type {HTMLFormElement} */ (currentTarget)),
  });
});

export const Buffs = view(
  (/** @type {Whose & {buffs: Effect[], names: string[], offer: BuffOffer | null}} */ { buffs, ...parts }) =>
    group("Buffs", [
      m(
        "ul.effects",
        buffs.map((buff) => m(BuffRow, { key: buff.key, entity: parts.entity, owner: parts.owner, buff })),
      ),
      parts.names.length > 0 && m(Applier, parts),
    ]),
);

export const Traits = view((/** @type {{traits: Effect[]}} */ { traits }) =>
  group(
    "Traits",
    m(
      "ul.effects",
      traits.map((trait) => effectRow(trait)),
    ),
  ),
);
