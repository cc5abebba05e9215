// One instance of the WebAssembly module: its exports, its memory, and text and temporary blocks in that memory.
import { RpgError } from "../errors.js";
import { encodingImports } from "./encodings.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** WASI's ENOSYS. The C library refers to files, clocks and the environment, but the engine here needs none. */
const unsupported = () => 52;

/**
 * @param {WebAssembly.Module} module
 * @param {WebAssembly.Imports} imports
 */
function instantiate(module, imports) {
  try {
    return new WebAssembly.Instance(module, imports);
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new RpgError("limit", "there is no room for another world's WebAssembly memory", { cause });
  }
}

export class Instance {
  /** @type {Record<string, (...values: (number | bigint)[]) => any>} */
  exports;
  /** Both views are replaced when the memory grows, which any call of an export can cause. */
  bytes = new Uint8Array();
  view = new DataView(this.bytes.buffer);
  /** @type {number[]} the blocks of `allocate`, oldest first */
  blocks = [];

  /**
   * @param {object} module a WebAssembly.Module
   * @param {Record<string, Function>} callbacks the imports of native/callbacks.c
   */
  constructor(module, callbacks) {
    const renewViews = () => {
      const { buffer } = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
      this.bytes = new Uint8Array(buffer);
      this.view = new DataView(buffer);
    };
    /** @type {Record<string, Function>} */
    const offered = { ...callbacks, ...encodingImports(this), emscripten_notify_memory_growth: renewViews };
    /** @type {WebAssembly.Imports} */
    const imports = {};
    for (const wanted of WebAssembly.Module.imports(module)) {
      (imports[wanted.module] ??= {})[wanted.name] = offered[wanted.name] ?? unsupported;
    }
    const instance = instantiate(module, imports);
    this.exports = /** @type {Instance["exports"]} */ (instance.exports);
    renewViews();
    this.exports._initialize();
  }

  /**
   * A block of zeros, which lasts until `release`.
   * @param {number} size
   */
  allocate(size) {
    const address = size < 2 ** 32 ? this.exports.calloc(size || 1, 1) >>> 0 : 0;
    if (address === 0) throw new RpgError("limit", "the WebAssembly memory is full");
    this.blocks.push(address);
    return address;
  }

  /**
   * Frees all but the oldest blocks.
   * @param {number} kept how many to keep
   */
  release(kept) {
    while (this.blocks.length > kept) this.exports.free(/** @type {number} */ (this.blocks.pop()));
  }

  /**
   * Copies bytes, or text as UTF-8, into a new block, and terminates them.
   * @param {string | Uint8Array} contents
   */
  copyIn(contents) {
    const bytes = typeof contents === "string" ? encoder.encode(contents) : contents;
    const address = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, address);
    return { address, size: bytes.length };
  }

  /**
   * @param {number} address
   * @param {number} [size] without it, the text is terminated
   */
  textAt(address, size = this.bytes.indexOf(0, address) - address) {
    return decoder.decode(this.bytes.subarray(address, address + size));
  }

  /** @param {number} address */
  wordAt(address) {
    return this.view.getUint32(address, true);
  }

  /**
   * @param {number} address
   * @param {number} word
   */
  setWord(address, word) {
    this.view.setUint32(address, word, true);
  }
}
