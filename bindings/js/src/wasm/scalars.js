// The codecs of C's scalar types.
import { wrongArgument } from "./arguments.js";

/** @import {Codec} from "./codecs.js" */

const ONE = 1e6;
const NONE = -(2n ** 63n);
/** Below this in its upper word, a count of millionths is an exact double, and one division rounds it correctly. */
const EXACT_UPPER_WORD = 2 ** 21;

/**
 * Checks a whole number.
 * @param {unknown} value
 * @param {string} label
 * @param {number} least
 * @param {number} most
 */
function checkWhole(value, label, least, most) {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  throw wrongArgument(label, `a whole number from ${least} to ${most}`, value);
}

/**
 * @param {boolean} isSigned
 * @returns {Codec}
 */
function whole32(isSigned) {
  const least = isSigned ? -(2 ** 31) : 0;
  return {
    size: 4,
    passedAs: "i32",
    read: (bridge, address) => (isSigned ? bridge.wordAt(address) | 0 : bridge.wordAt(address)),
    write: (bridge, address, value, label) =>
      bridge.setWord(address, checkWhole(value, label, least, least + 2 ** 32 - 1)),
  };
}

/**
 * For ticks, counts and entities' numbers, which stay far below 2 ** 53.
 * @param {number} least
 * @returns {Codec}
 */
function whole64(least) {
  return {
    size: 8,
    passedAs: "i64",
    read: (bridge, address) => bridge.view.getInt32(address + 4, true) * 2 ** 32 + bridge.wordAt(address),
    write: (bridge, address, value, label) =>
      bridge.view.setBigInt64(address, BigInt(checkWhole(value, label, least, Number.MAX_SAFE_INTEGER)), true),
  };
}

/**
 * For seeds, hashes and user ids, which use all 64 bits.
 * @type {Codec}
 */
export const bits64 = {
  size: 8,
  passedAs: "i64",
  read: (bridge, address) => bridge.view.getBigUint64(address, true),
  write(bridge, address, value, label) {
    const bits = Number.isSafeInteger(value) ? BigInt(value) : value;
    if (typeof bits !== "bigint" || bits !== BigInt.asUintN(64, bits)) {
      throw wrongArgument(label, "a bigint of 64 bits or a safe integer, from 0 up", value);
    }
    bridge.view.setBigUint64(address, bits, true);
  },
};

/**
 * RPG_NONE is undefined. A boolean may stand for 0 or 1, as it does for a flag.
 * @type {Codec}
 */
export const number = {
  size: 8,
  passedAs: "i64",
  read(bridge, address) {
    const upper = bridge.view.getInt32(address + 4, true);
    if (Math.abs(upper) < EXACT_UPPER_WORD) return (upper * 2 ** 32 + bridge.wordAt(address)) / ONE;
    const millionths = bridge.view.getBigInt64(address, true);
    return millionths === NONE ? undefined : bridge.exports.rpg_number_to_double(millionths);
  },
  write(bridge, address, value, label) {
    const isNumeric = typeof value === "number" || typeof value === "boolean";
    if (value === undefined) bridge.view.setBigInt64(address, NONE, true);
    else if (!isNumeric || !bridge.exports.rpg_number_from_double(Number(value), address)) {
      throw wrongArgument(label, "a number from -9e12 to 9e12", value);
    }
  },
};

/** @type {Codec} */
const double = {
  size: 8,
  passedAs: "f64",
  read: (bridge, address) => bridge.view.getFloat64(address, true),
  write(bridge, address, value, label) {
    if (typeof value !== "number") throw wrongArgument(label, "a number", value);
    bridge.view.setFloat64(address, value, true);
  },
};

/** @type {Codec} */
const boolean = {
  size: 1,
  passedAs: "i32",
  read: (bridge, address) => bridge.bytes[address] !== 0,
  write(bridge, address, value, label) {
    if (typeof value !== "boolean") throw wrongArgument(label, "true or false", value);
    bridge.bytes[address] = Number(value);
  },
};

/**
 * A null pointer is undefined.
 * @type {Codec}
 */
const text = {
  size: 4,
  passedAs: "i32",
  read: (bridge, address) => (bridge.wordAt(address) === 0 ? undefined : bridge.textAt(bridge.wordAt(address))),
  write(bridge, address, value, label) {
    if (value === undefined) return;
    if (typeof value !== "string") throw wrongArgument(label, "a string", value);
    if (value.includes("\0")) throw wrongArgument(label, "a string without a zero character", value);
    bridge.setWord(address, bridge.copyIn(value).address);
  },
};

/**
 * A constant is its word, as scripts know it: "at_least".
 * @param {(string | null)[]} words at the indexes of their values
 * @returns {Codec}
 */
export function enumeration(words) {
  return {
    size: 4,
    passedAs: "i32",
    read: (bridge, address) => words[bridge.wordAt(address)],
    write(bridge, address, value, label) {
      const constant = typeof value === "string" ? words.indexOf(value) : -1;
      if (constant < 0) throw wrongArgument(label, `one of ${words.filter(Boolean).join(", ")}`, value);
      bridge.setWord(address, constant);
    },
  };
}

export const word = whole32(false);

/** @type {Record<string, Codec>} */
export const SCALARS = {
  _Bool: boolean,
  bool: boolean,
  "char *": text,
  double,
  int32_t: whole32(true),
  int64_t: whole64(Number.MIN_SAFE_INTEGER),
  rpg_number: number,
  size_t: word,
  uint32_t: word,
  uint64_t: whole64(0),
};
