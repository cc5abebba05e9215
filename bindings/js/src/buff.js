// One buff at work on one entity.
import { Handle } from "./handle.js";

/** @import {Entity} from "./entity.js" */
/** @import {Result} from "./errors.js" */

/**
 * @typedef {object} BuffInfo
 * @property {string} name
 * @property {Entity} owner
 * @property {Entity | undefined} source
 * @property {string[]} tags with their parents
 * @property {Record<string, number>} params
 * @property {boolean} valid false once it has finished
 * @property {boolean} active false while it is dormant
 * @property {boolean} paused
 * @property {number} stacks
 * @property {number | undefined} remaining seconds, unless it is permanent
 * @property {number | undefined} period
 * @property {number | undefined} shield
 */

/** Each change is refused with "gone" once it has finished. */
export class Buff extends Handle {
  /**
   * All about it, in one call.
   * @returns {BuffInfo}
   */
  inspect() {
    return this.bridge.call("rpg_inspect_effect", this);
  }

  get name() {
    return this.inspect().name;
  }

  get owner() {
    return this.inspect().owner;
  }

  get source() {
    return this.inspect().source;
  }

  get stacks() {
    return this.inspect().stacks;
  }

  /** In seconds, unless it is permanent. */
  get remaining() {
    return this.inspect().remaining;
  }

  /**
   * Its text for players, with its present numbers.
   * @param {string} [locale]
   * @returns {string}
   */
  describe(locale) {
    return this.bridge.call("rpg_describe_effect", this, locale).text;
  }

  /**
   * At 0 stacks the buff is consumed.
   * @param {number} stacks may be negative
   * @returns {Result}
   */
  addStacks(stacks) {
    return this.bridge.attempt("rpg_add_stacks", this, stacks);
  }

  /**
   * @param {number | undefined} seconds undefined makes it permanent
   * @returns {Result}
   */
  setRemaining(seconds) {
    return this.bridge.attempt("rpg_set_remaining", this, seconds);
  }

  /**
   * @param {boolean} paused
   * @returns {Result}
   */
  setPaused(paused) {
    return this.bridge.attempt("rpg_set_paused", this, paused);
  }

  /**
   * @param {Record<string, number>} params
   * @returns {Result}
   */
  setParams(params) {
    return this.bridge.attempt("rpg_set_params", this, params);
  }
}
