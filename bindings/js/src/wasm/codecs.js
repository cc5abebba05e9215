// Codecs: how a value of each C type is read from the module's memory as JavaScript, and written to it.
//
// They follow from the compiler's description of the API, by the conventions of rpg/base.h. A struct is an object with
// its members' names in camel case, a pointer with a count is an array, and null or RPG_NONE is undefined.
// conversions.js has the types that deserve a better form.
import { RpgError } from "../errors.js";
import { entriesOf, wrongArgument } from "./arguments.js";
import { SCALARS, bits64, enumeration, word } from "./scalars.js";

/** @import {Bridge} from "./bridge.js" */

/**
 * What tools/describe_api.js writes.
 * @typedef {object} Api
 * @property {Record<string, {size: number, members: Member[]}>} structs
 * @property {Record<string, (string | null)[]>} enums
 * @property {Record<string, {result: string, parameters: Declarator[]}>} functions
 */
/** @typedef {{name: string, type: string}} Declarator */
/** @typedef {Declarator & {offset: number}} Member */

/**
 * @typedef {object} Codec
 * @property {number} size
 * @property {"i32" | "i64" | "f64"} [passedAs] the WebAssembly type of an argument; a struct goes by its address
 * @property {(bridge: Bridge, address: number) => any} read
 * @property {(bridge: Bridge, address: number, value: any, label: string) => void} write over zeros. `label` names
 *   the value in an error
 */

/**
 * A struct's member. Its codec is given the address of the member, and not of the struct.
 * @typedef {{offset: number, codec: Codec}} Field
 */

/** @typedef {(codecs: Codecs, type: string) => Codec} Conversion */

const ALL_64_BITS = new Set(["checksum", "key", "seed", "user_id"]);
/** Members that keep their default values. */
const UNEXPOSED = new Set(["allocator", "attachment"]);

/** @param {string} name */
export function camelCase(name) {
  return name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
}

/**
 * The count of `items` is `count` or `item_count`, and that of `abilities` is `ability_count`.
 * @param {Member} pointer
 * @param {Member[]} members
 */
function findCount(pointer, members) {
  if (!pointer.type.endsWith("*") || pointer.type === "const char *") return undefined;
  return members.find(({ name }) => name.endsWith("count") && pointer.name.startsWith(name.replace(/y?_?count$/, "")));
}

/**
 * @param {Codec} item
 * @param {number} countOffset from the pointer
 * @returns {Codec}
 */
function array(item, countOffset) {
  return {
    size: countOffset + 4,
    read(bridge, address) {
      const start = bridge.wordAt(address);
      const values = new Array(bridge.wordAt(address + countOffset));
      for (let index = 0; index < values.length; index++) values[index] = item.read(bridge, start + index * item.size);
      return values;
    },
    write(bridge, address, values, label) {
      if (values === undefined) return;
      if (!Array.isArray(values)) throw wrongArgument(label, "an array", values);
      const start = bridge.allocate(values.length * item.size);
      const itemLabel = `each of ${label}`;
      for (let index = 0; index < values.length; index++) {
        item.write(bridge, start + index * item.size, values[index], itemLabel);
      }
      bridge.setWord(address, start);
      bridge.setWord(address + countOffset, values.length);
    },
  };
}

/**
 * A pointer to one value, or null.
 * @param {Codec} target
 * @returns {Codec}
 */
function pointerTo(target) {
  return {
    size: 4,
    passedAs: "i32",
    read: (bridge, address) => (bridge.wordAt(address) === 0 ? undefined : target.read(bridge, bridge.wordAt(address))),
    write(bridge, address, value, label) {
      if (value === undefined) return;
      const block = bridge.allocate(target.size);
      target.write(bridge, block, value, label);
      bridge.setWord(address, block);
    },
  };
}

/** Makes each codec when it is first needed. */
export class Codecs {
  /** @type {Map<string, Codec>} */
  #made = new Map();
  #conversions;

  /**
   * @param {Api} api
   * @param {Record<string, Conversion>} conversions by C type
   */
  constructor(api, conversions) {
    this.api = api;
    this.#conversions = conversions;
  }

  /**
   * @param {string} qualifiedType as C writes it
   * @param {string} [name] of the member or parameter
   * @returns {Codec}
   */
  of(qualifiedType, name = "") {
    const type = qualifiedType.replace(/\bconst\b ?/g, "").trim();
    if (type === "uint64_t" && ALL_64_BITS.has(name)) return bits64;
    let codec = this.#made.get(type);
    if (!codec) {
      codec = this.#conversions[type]?.(this, type) ?? this.plain(type);
      this.#made.set(type, codec);
    }
    return codec;
  }

  /**
   * The codec that a type has without its conversion.
   * @param {string} type
   * @returns {Codec}
   */
  plain(type) {
    const { enums, structs } = this.api;
    if (type in SCALARS) return SCALARS[type];
    if (type in enums) return enumeration(enums[type]);
    if (type in structs) {
      const fields = this.fieldsOf(type);
      return (fields.size === 1 && fields.get("items")?.codec) || this.#struct(type, fields);
    }
    if (!type.endsWith("*")) throw new Error(`there is no codec for ${type}`);
    const target = type.slice(0, -1).trim();
    return target in structs ? pointerTo(this.of(target)) : word; // else it is opaque, and stays an address
  }

  /**
   * @param {string} type a struct
   * @returns {Map<string, Field>} by their names in JavaScript
   */
  fieldsOf(type) {
    const { members } = this.api.structs[type];
    const counts = members.map((member) => findCount(member, members));
    const fields = new Map();
    for (const [index, member] of members.entries()) {
      const isDefSize = index === 0 && member.name === "size";
      if (isDefSize || UNEXPOSED.has(member.name) || counts.includes(member)) continue;
      const count = counts[index];
      const codec = count
        ? array(this.of(member.type.slice(0, -1)), count.offset - member.offset)
        : this.of(member.type, member.name);
      fields.set(camelCase(member.name), { offset: member.offset, codec });
    }
    return fields;
  }

  /**
   * A function that reads some of a struct's members, for one of which the others may mean nothing.
   * @param {string} type
   * @param {string[]} keys
   * @returns {Codec["read"]}
   */
  readerOf(type, keys) {
    const all = this.fieldsOf(type);
    const fields = keys.map((key) => ({ key, .../** @type {Field} */ (all.get(key)) }));
    return (bridge, address) => {
      /** @type {Record<string, unknown>} */
      const object = {};
      for (const { key, offset, codec } of fields) object[key] = codec.read(bridge, address + offset);
      return object;
    };
  }

  /**
   * @param {string} type
   * @param {Map<string, Field>} fields
   * @returns {Codec}
   */
  #struct(type, fields) {
    const fillDefaults = type.replace("rpg_", "rpg_default_");
    return {
      size: this.api.structs[type].size,
      read: this.readerOf(type, [...fields.keys()]),
      write(bridge, address, object, label) {
        bridge.exports[fillDefaults]?.(address);
        for (const [key, value] of entriesOf(object, label)) {
          const field = fields.get(key);
          if (!field) {
            throw new RpgError("argument", `unknown option '${key}'; there are: ${[...fields.keys()].join(", ")}`);
          }
          field.codec.write(bridge, address + field.offset, value, key);
        }
      },
    };
  }
}
