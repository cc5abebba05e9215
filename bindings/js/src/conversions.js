// The C types whose form in JavaScript is not just their members: names, ids, lists by name, and tagged unions.
import { Buff } from "./buff.js";
import { Display } from "./display.js";
import { Entity } from "./entity.js";
import { RpgError } from "./errors.js";
import { Handle } from "./handle.js";
import { entriesOf, wrongArgument } from "./wasm/arguments.js";

/** @import {Bridge} from "./wasm/bridge.js" */
/** @import {Conversion, Field} from "./wasm/codecs.js" */

const MAX_HOST_VALUES = 16;

/**
 * A conversion that passes through the type's plain form.
 * @param {object} ways each is the identity if it is left out
 * @param {(plain: any, bridge: Bridge) => unknown} [ways.fromC]
 * @param {(value: any, label: string, bridge: Bridge) => unknown} [ways.toC]
 * @returns {Conversion}
 */
function via({ fromC = (plain) => plain, toC = (value) => value }) {
  return (codecs, type) => {
    const plain = codecs.plain(type);
    return {
      ...plain,
      read: (bridge, address) => fromC(plain.read(bridge, address), bridge),
      write: (bridge, address, value, label) => plain.write(bridge, address, toC(value, label, bridge), label),
    };
  };
}

/**
 * @param {Bridge} bridge
 * @param {number} address
 * @param {{index: number, generation: number}} id
 */
function writeId(bridge, address, id) {
  bridge.setWord(address, id.index);
  bridge.setWord(address + 4, id.generation);
}

/** @type {Conversion} */
const name = () => ({
  size: 8,
  read: (bridge, address) => bridge.nameAt(address),
  write(bridge, address, text, label) {
    if (text === undefined) return;
    if (typeof text !== "string") throw wrongArgument(label, "a string", text);
    writeId(bridge, address, bridge.intern(text));
  },
});

/**
 * Each world counts its ids from the same start, so the engine could not tell one of another world.
 * @param {Bridge} bridge
 * @param {Handle} given
 * @param {string} label
 */
function checkWorld(bridge, given, label) {
  if (given.world !== bridge.world) throw new RpgError("argument", `${label} belongs to another world`);
}

/**
 * @param {new (bridge: Bridge, index: number, generation: number) => Handle} Kind
 * @param {string} expected
 * @returns {Conversion}
 */
function handle(Kind, expected) {
  return (_, type) => ({
    size: 8,
    read: (bridge, address) => bridge.handleAt(Kind, type, address),
    write(bridge, address, given, label) {
      if (given === undefined) return;
      if (!(given instanceof Kind)) throw wrongArgument(label, expected, given);
      checkWorld(bridge, given, label);
      writeId(bridge, address, given);
    },
  });
}

/** @param {{value: number, isBoolean?: boolean}} numeric */
function valueOf({ value, isBoolean }) {
  return isBoolean && value !== undefined ? value !== 0 : value;
}

/** @param {{name: string, value: number, isBoolean?: boolean}[]} values */
function byName(values) {
  return Object.fromEntries(values.map((each) => [each.name, valueOf(each)]));
}

/**
 * The members of an rpg_plain or an rpg_field that hold a value.
 * @param {unknown} value
 * @param {string} label
 */
function tagged(value, label) {
  if (typeof value === "number" || typeof value === "boolean") return { type: typeof value, number: value };
  if (typeof value === "string") return { type: "text", text: value };
  if (value instanceof Entity) return { type: "entity", entity: value };
  throw wrongArgument(label, "a number, a boolean, a string or an entity", value);
}

/** @param {{type: string, number: number, text: string, entity: unknown}} members */
function untagged({ type, number, text, entity }) {
  return { number, boolean: number !== 0, text, entity }[type];
}

/** Any object with `x` and `y` will do, such as a vector or a sprite. */
const point = via({
  toC(given, label) {
    if (typeof given?.x !== "number" || typeof given.y !== "number") throw wrongArgument(label, "{x, y}", given);
    return { x: given.x, y: given.y, z: given.z };
  },
});

/**
 * A struct of which one member says which others mean something. It is only read.
 * @param {string} tag
 * @param {Record<string, string[]>} variants the members, by the tag's value
 * @param {(members: any, bridge: Bridge) => unknown} [finish]
 * @returns {Conversion}
 */
function union(tag, variants, finish = (members) => members) {
  return (codecs, type) => {
    const { offset, codec } = /** @type {Field} */ (codecs.fieldsOf(type).get(tag));
    const readers = new Map(Object.entries(variants).map(([word, keys]) => [word, codecs.readerOf(type, keys)]));
    return {
      ...codecs.plain(type),
      read: (bridge, address) => finish(readers.get(codec.read(bridge, address + offset))?.(bridge, address), bridge),
    };
  };
}

const NOTICE = ["kind", "name", "key", "tick", "resimulating", "entity", "userId", "position"];
const HEAL = ["source", "target", "tags", "amount", "excess"];
const BUFF = ["name", "source", "tags"];

const event = union(
  "shape",
  {
    plain: ["shape", "fields", "target", "tags"],
    hit: ["shape", ...HEAL, "absorbed", "type", "parts"],
    heal: ["shape", ...HEAL],
    new_buff: ["shape", ...BUFF, "duration", "stacks"],
    buff: ["shape", ...BUFF, "buff", "reason", "dispeller"],
    gear: ["shape", "name"],
  },
  (members, bridge) => {
    if (members.reason === "none") members.reason = undefined;
    if (members.parts) {
      const types = bridge.world.listDefinitions("damage_type");
      const parts = /** @type {number[]} */ (members.parts).map((amount, index) => [types[index], amount]);
      members.parts = Object.fromEntries(parts.filter(([, amount]) => amount !== 0));
    }
    return { fields: {}, tags: [], ...members };
  },
);

/**
 * It is read as the arguments, and written as `{results}` or `{error}`.
 * @type {Conversion}
 */
function hostCall(codecs, type) {
  const { size, members } = codecs.api.structs[type];
  const at = Object.fromEntries(members.map((member) => [member.name, member.offset]));
  const plain = codecs.of("rpg_plain");
  return {
    size,
    read: (bridge, address) =>
      Array.from({ length: bridge.wordAt(address + at.argument_count) }, (_, index) =>
        plain.read(bridge, bridge.wordAt(address + at.arguments) + index * plain.size),
      ),
    write(bridge, address, { results = [], error }) {
      if (results.length > MAX_HOST_VALUES) throw new RpgError("argument", `more than ${MAX_HOST_VALUES} results`);
      for (const [index, result] of results.entries()) {
        plain.write(bridge, address + at.results + index * plain.size, result, "a result");
      }
      bridge.setWord(address + at.result_count, results.length);
      codecs.of("char *").write(bridge, address + at.error, error, "error");
    },
  };
}

/** @type {Conversion} */
const bytes = () => ({
  size: 8,
  read: (bridge, address) => bridge.textAt(bridge.wordAt(address), bridge.wordAt(address + 4)),
  write(bridge, address, contents, label) {
    const given = contents instanceof ArrayBuffer ? new Uint8Array(contents) : contents;
    if (typeof given !== "string" && !(given instanceof Uint8Array)) {
      throw wrongArgument(label, "a string or bytes", contents);
    }
    const copy = bridge.copyIn(given);
    bridge.setWord(address, copy.address);
    bridge.setWord(address + 4, copy.size);
  },
});

/** @type {Record<string, Conversion>} */
export const CONVERSIONS = {
  rpg_bytes: bytes,
  rpg_name: name,
  rpg_point: point,
  rpg_status: via({ fromC: (word) => word.replace(/^(refused|error)_/, "") }),

  rpg_display_id: handle(Display, "a Display"),
  rpg_effect_id: handle(Buff, "a Buff"),
  rpg_entity_id: handle(Entity, "an Entity"),
  rpg_gear_id: handle(Handle, "a Handle"),
  rpg_grant_id: handle(Handle, "a Handle"),
  rpg_handle: handle(Handle, "a Handle"),
  rpg_modifier_id: handle(Handle, "a Handle"),

  rpg_number_list: via({
    fromC: byName,
    toC: (record, label) => entriesOf(record, label).map(([key, value]) => ({ name: key, value })),
  }),
  rpg_field_list: via({
    fromC: (/** @type {any[]} */ fields) => Object.fromEntries(fields.map((field) => [field.name, untagged(field)])),
    toC: (record, label) => entriesOf(record, label).map(([key, value]) => ({ name: key, ...tagged(value, key) })),
  }),
  rpg_plain: via({
    fromC: (plain, bridge) => (plain.type === "entity" ? bridge.world.entityByNumber(plain.entity) : untagged(plain)),
    toC(value, label, bridge) {
      if (value === undefined || value === null) return { type: "nil" };
      if (!(value instanceof Entity)) return tagged(value, label);
      checkWorld(bridge, value, label);
      return { type: "entity", entity: value.number };
    },
  }),
  rpg_input_def: via({
    toC({ entity, fields, ...others }, _, bridge) {
      if (entity instanceof Entity) checkWorld(bridge, entity, "entity");
      return {
        ...others,
        entity: entity instanceof Entity ? entity.number : entity,
        fields: entriesOf(fields, "fields").map(([key, value]) => ({ name: key, value })),
      };
    },
  }),
  rpg_item: via({ toC: (item, label) => ({ level: 1, ...Object.fromEntries(entriesOf(item, label)) }) }),
  rpg_load_def: via({
    toC(options, label) {
      const { rename, ...others } = Object.fromEntries(entriesOf(options, label));
      return { ...others, renamings: entriesOf(rename, "rename").map(([from, to]) => ({ from, to })) };
    },
  }),
  rpg_target: via({
    fromC: (target) => (target.isPoint ? target.point : target.entity),
    toC: (target) => (target instanceof Entity ? { entity: target } : { isPoint: true, point: target }),
  }),

  rpg_display_info: via({ fromC: (info) => ({ ...info, values: byName(info.values) }) }),
  rpg_effect_info: via({
    fromC({ name: buff, owner, source, tags, valid, active, paused, stacks, remaining, period, shield, ...info }) {
      const params = Object.fromEntries(Array.from(info.params, (value, index) => [info.paramNames[index], value]));
      return { name: buff, owner, source, tags, params, valid, active, paused, stacks, remaining, period, shield };
    },
  }),
  rpg_entity_key: via({ fromC: ({ id, ...key }) => ({ entity: id, ...key }) }),
  rpg_entity_view: via({ fromC: (view) => ({ values: byName(view.values) }) }),
  rpg_event: event,
  rpg_host_call: hostCall,
  rpg_notice: union("kind", {
    event: [...NOTICE, "event"],
    value: [...NOTICE, "oldValue", "newValue"],
    display: [...NOTICE, "display", "shown"],
  }),
};
