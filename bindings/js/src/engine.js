// The compiled WebAssembly module, from which worlds are made.
import { CONVERSIONS } from "./conversions.js";
import { RpgError } from "./errors.js";
import { Bridge } from "./wasm/bridge.js";
import { Codecs } from "./wasm/codecs.js";
import { Instance } from "./wasm/instance.js";
import { World } from "./world.js";

/** @import {WorldOptions} from "./host.js" */

export class Engine {
  #module;
  #codecs;

  /**
   * `loadEngine` compiles the module, and calls this.
   * @param {object} module a WebAssembly.Module of rpg.wasm
   */
  constructor(module) {
    const instance = new Instance(module, {});
    this.#module = module;
    this.#codecs = new Codecs(JSON.parse(instance.textAt(instance.exports.rpg_js_api())), CONVERSIONS);
    /** @readonly */
    this.version = instance.textAt(instance.exports.rpg_version());
  }

  /**
   * Worlds share nothing.
   * @param {WorldOptions} [options]
   */
  createWorld(options = {}) {
    return new World(new Bridge(this.#module, this.#codecs), options);
  }
}

/**
 * Compiles the engine.
 * @param {string | {href: string} | Uint8Array | ArrayBuffer} [source] the URL or the bytes of rpg.wasm; by default,
 *   the package's own
 * @returns {Promise<Engine>}
 */
export async function loadEngine(source = new URL("./rpg.wasm", import.meta.url)) {
  const bytes = typeof source === "string" || "href" in source ? await download(String(source)) : source;
  return new Engine(await WebAssembly.compile(/** @type {BufferSource} */ (bytes)));
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new RpgError("file", `cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}
