// What entities, buffs, displays, modifiers and grants have in common.

/** @import {Result} from "./errors.js" */
/** @import {Bridge} from "./wasm/bridge.js" */
/** @import {World} from "./world.js" */

/**
 * Stands for one thing in one world, and comes to mean another only if a restore undoes its making. While you hold a handle, the world gives you
 * the same object for that thing, so `===` compares handles and they can be the keys of a Map.
 */
export class Handle {
  #bridge;

  /**
   * Only a world makes handles.
   * @param {Bridge} bridge
   * @param {number} index
   * @param {number} generation
   */
  constructor(bridge, index, generation) {
    this.#bridge = bridge;
    /** @readonly */
    this.index = index;
    /** @readonly */
    this.generation = generation;
  }

  /** @returns {World} */
  get world() {
    return this.#bridge.world;
  }

  /**
   * Whether it has not yet finished, despawned or been removed.
   * @returns {boolean}
   */
  get isValid() {
    return this.#bridge.call("rpg_is_live", this);
  }

  /**
   * Ends a buff, a modifier, a grant or a display.
   * @returns {Result}
   */
  remove() {
    return this.#bridge.attempt("rpg_remove", this);
  }

  /** @protected */
  get bridge() {
    return this.#bridge;
  }
}
