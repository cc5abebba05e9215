// Calls the C API of one world, and keeps its names and handles.
//
// Each world has an instance of the module to itself. So its memory, which WebAssembly never shrinks, goes back to
// the system with it, and a failure of one leaves the others whole.
import { RpgError } from "../errors.js";
import { Callbacks } from "./callbacks.js";
import { camelCase } from "./codecs.js";
import { Instance } from "./instance.js";

/** @import {Refusal, Result} from "../errors.js" */
/** @import {Handle} from "../handle.js" */
/** @import {Snapshot} from "../snapshot.js" */
/** @import {World} from "../world.js" */
/** @import {Codec, Codecs} from "./codecs.js" */

const FIRST_ERROR = 32;
/** A game that makes names up, such as a tag for each player, would otherwise fill the memory. */
const MOST_KEPT_NAMES = 4096;

/** An argument that is passed as it is: memory that the caller has filled, or will read. */
export class Address {
  /** @param {number} value */
  constructor(value) {
    this.value = value;
  }
}

/**
 * A parameter or a result, with its place in the block that holds a call's values.
 * @typedef {{role: "world" | "runtime" | "input" | "output", codec: Codec, offset: number, label: string}} Slot
 */
/** @typedef {{parameters: Slot[], result: Slot | undefined, givesStatus: boolean, size: number}} Signature */

/**
 * @param {Codecs} codecs
 * @param {string} name
 * @returns {Signature}
 */
function signatureOf(codecs, name) {
  const { parameters, result } = codecs.api.functions[name];
  let size = 0;
  /** @type {(role: Slot["role"], type: string, label: string) => Slot} */
  const place = (role, type, label) => {
    const slot = { role, codec: codecs.of(type, label), offset: size, label: camelCase(label) };
    size += Math.ceil(slot.codec.size / 8) * 8;
    return slot;
  };
  const slots = parameters.map(({ name: label, type }) => {
    const owner = /^(?:const )?rpg_(world|runtime) \*$/.exec(type)?.[1];
    if (owner) return place(/** @type {Slot["role"]} */ (owner), type, label);
    // What a function may write to is an output, but for a snapshot, which is opaque.
    const isOutput = type.endsWith("**") || /^(?!const |rpg_snapshot ).*\*$/.test(type);
    return isOutput ? place("output", type.slice(0, -1), label) : place("input", type, label);
  });
  const givesStatus = result === "rpg_status";
  const resultSlot = givesStatus || result === "void" ? undefined : place("output", result, "");
  return { parameters: slots, result: resultSlot, givesStatus, size };
}

export class Bridge extends Instance {
  runtimeAddress = 0;
  worldAddress = 0;
  /** The handles' world. It sets this. */
  world = /** @type {World} */ (/** @type {unknown} */ (undefined));
  /** @type {RpgError | undefined} why the world can no longer be used */
  end;
  #depth = 0;
  /** @type {Map<string, Signature>} */
  #signatures = new Map();
  /** @type {Map<string, {index: number, generation: number}>} */
  #namesByText = new Map();
  /** @type {{text: string, generation: number}[]} */
  #namesByIndex = [];
  /** @type {Set<string>} the names that the world keeps for the sake of those two */
  #keptNames = new Set();
  /** @type {Map<string, WeakRef<Handle>>} */
  #handles = new Map();
  #handleCleanup = new FinalizationRegistry((/** @type {string} */ key) => {
    if (!this.#handles.get(key)?.deref()) this.#handles.delete(key);
  });
  /** @type {WeakMap<Snapshot, Address>} those that have not been disposed of */
  #snapshots = new WeakMap();
  #snapshotCleanup = new FinalizationRegistry((/** @type {Address} */ address) => this.#releaseAddress(address));

  /**
   * @param {object} module a WebAssembly.Module
   * @param {Codecs} codecs
   */
  constructor(module, codecs) {
    const callbacks = new Callbacks(() => this);
    super(module, callbacks.imports);
    this.callbacks = callbacks;
    this.codecs = codecs;
  }

  // ---- Calls ----

  /**
   * Calls a function that play cannot refuse, and gives its result, or else its first output.
   * @param {string} name
   * @param {unknown[]} inputs its arguments in order, without the world or runtime. Outputs may be left out
   * @returns {any}
   */
  call(name, ...inputs) {
    const result = this.attempt(name, ...inputs);
    if (!result.ok) throw new RpgError("state", `${name} was refused: ${result.refusal}`);
    return result.value;
  }

  /**
   * Calls a function that play can refuse.
   * @param {string} name
   * @param {unknown[]} inputs
   * @returns {Result<any>}
   */
  attempt(name, ...inputs) {
    let signature = this.#signatures.get(name);
    if (!signature) this.#signatures.set(name, (signature = signatureOf(this.codecs, name)));
    return this.within(() => this.#invoke(name, signature, inputs));
  }

  /**
   * Runs work that uses the module, and frees the blocks that it allocates. The outermost such work ends by throwing
   * what a callback has thrown meanwhile.
   * @template T
   * @param {() => T} work
   * @returns {T}
   */
  within(work) {
    if (this.end) throw this.end;
    this.callbacks.checkEntry();
    const kept = this.blocks.length;
    this.#depth++;
    try {
      if (this.#depth === 1 && this.#keptNames.size > MOST_KEPT_NAMES) this.#releaseNames();
      return work();
    } finally {
      this.#depth--;
      if (!this.end) this.release(kept);
      if (this.#depth === 0) this.callbacks.rethrow();
    }
  }

  /**
   * @param {string} name
   * @param {Signature} signature
   * @param {unknown[]} inputs
   * @returns {Result<any>}
   */
  #invoke(name, { parameters, result, givesStatus, size }, inputs) {
    const block = this.allocate(size);
    const returnsStruct = result !== undefined && !result.codec.passedAs;
    /** @type {(number | bigint)[]} */
    const values = returnsStruct ? [block + result.offset] : [];
    let output = result;
    let next = 0;
    for (const slot of parameters) {
      if (slot.role === "world" || slot.role === "runtime") {
        values.push(slot.role === "world" ? this.worldAddress : this.runtimeAddress);
        continue;
      }
      const input = inputs[next++];
      if (input instanceof Address) values.push(input.value);
      else if (slot.role === "input") values.push(this.#pass(slot, block + slot.offset, input));
      else {
        values.push(block + slot.offset);
        output ??= slot;
      }
    }

    const returned = this.#enter(name, values);
    if (givesStatus && returned !== 0) return this.#refuseOrThrow(returned);
    if (result?.codec.passedAs === "i32") this.setWord(block + result.offset, returned);
    else if (result?.codec.passedAs === "i64") this.view.setBigInt64(block + result.offset, returned, true);
    return { ok: true, value: output?.codec.read(this, block + output.offset) };
  }

  /**
   * @param {Slot} slot
   * @param {number} address
   * @param {unknown} input
   */
  #pass({ codec, label }, address, input) {
    codec.write(this, address, input, label);
    if (codec.passedAs === "i32") return this.wordAt(address);
    if (codec.passedAs === "i64") return this.view.getBigInt64(address, true);
    return codec.passedAs === "f64" ? this.view.getFloat64(address, true) : address;
  }

  /**
   * No callback lets an exception into C. One that comes out all the same is a trap, or the end of JavaScript's stack,
   * and has left a change half done.
   * @param {string} name
   * @param {(number | bigint)[]} values
   */
  #enter(name, values) {
    try {
      return this.exports[name](...values);
    } catch (cause) {
      this.end ??= new RpgError("state", `the world has crashed, and cannot be used again: ${cause}`, { cause });
      throw this.end;
    }
  }

  /**
   * @param {number} status
   * @returns {Result<any>}
   */
  #refuseOrThrow(status) {
    const code = this.statusName(status);
    if (status < FIRST_ERROR) return { ok: false, refusal: /** @type {Refusal} */ (code) };
    const message = this.textAt(this.exports.rpg_error_message(this.worldAddress) >>> 0);
    throw new RpgError(/** @type {RpgError["code"]} */ (code), message);
  }

  /** @param {number} status */
  statusName(status) {
    return this.textAt(this.exports.rpg_status_name(status) >>> 0);
  }

  /** Lets go of the instance, so that its memory is freed even if handles are still held. */
  close() {
    this.end ??= new RpgError("state", "the world has been disposed of");
    this.exports = {};
    this.bytes = new Uint8Array();
    this.view = new DataView(this.bytes.buffer);
  }

  // ---- Names ----

  /** @param {string} text */
  intern(text) {
    let name = this.#namesByText.get(text);
    if (!name) {
      const { address, size } = this.copyIn(text);
      const output = this.allocate(8);
      this.call("rpg_intern_text", new Address(address), size, new Address(output));
      this.#keptNames.add(text);
      this.#namesByText.set(text, (name = { index: this.wordAt(output), generation: this.wordAt(output + 4) }));
    }
    return name;
  }

  /**
   * @param {number} address of an rpg_name
   * @returns {string | undefined}
   */
  nameAt(address) {
    const index = this.wordAt(address);
    const generation = this.wordAt(address + 4);
    if (this.#namesByIndex[index]?.generation !== generation) {
      const text = generation === 0 ? 0 : this.exports.rpg_name_text(this.worldAddress, address) >>> 0;
      if (text === 0) return undefined;
      this.#namesByIndex[index] = { text: this.textAt(text), generation };
      this.#keptNames.add(this.#namesByIndex[index].text);
    }
    return this.#namesByIndex[index].text;
  }

  /** A restore forgets the names that were first met after its snapshot. */
  forgetNames() {
    this.#namesByText.clear();
    this.#namesByIndex = [];
  }

  #releaseNames() {
    for (const text of this.#keptNames) this.call("rpg_unintern", text);
    this.#keptNames.clear();
    this.forgetNames();
  }

  // ---- Handles and snapshots ----

  /**
   * @param {Snapshot} snapshot
   * @param {number} value its address
   */
  holdSnapshot(snapshot, value) {
    const address = new Address(value);
    this.#snapshots.set(snapshot, address);
    this.#snapshotCleanup.register(snapshot, address, snapshot);
  }

  /** @param {Snapshot} snapshot */
  releaseSnapshot(snapshot) {
    this.#releaseAddress(this.#snapshots.get(snapshot));
    this.#snapshots.delete(snapshot);
    this.#snapshotCleanup.unregister(snapshot);
  }

  /** @param {Address | undefined} address of a snapshot */
  #releaseAddress(address) {
    if (address && !this.end) this.call("rpg_snapshot_release", address);
  }

  /** @param {Snapshot} snapshot */
  addressOf(snapshot) {
    const address = this.#snapshots.get(snapshot);
    if (!address) throw new RpgError("argument", "the snapshot has been disposed of, or belongs to another world");
    return address;
  }

  /**
   * The one object for an id, so that handles can be compared and be keys.
   * @template {Handle} T
   * @param {new (bridge: Bridge, index: number, generation: number) => T} Kind
   * @param {string} type its C type: after a restore, an id may be given out again for another kind of thing
   * @param {number} address of the id
   * @returns {T | undefined}
   */
  handleAt(Kind, type, address) {
    const index = this.wordAt(address);
    const generation = this.wordAt(address + 4);
    if (generation === 0) return undefined;
    const key = `${index} ${generation} ${type}`;
    let handle = /** @type {T | undefined} */ (this.#handles.get(key)?.deref());
    if (!handle) {
      handle = new Kind(this, index, generation);
      this.#handles.set(key, new WeakRef(handle));
      this.#handleCleanup.register(handle, key);
    }
    return handle;
  }
}
