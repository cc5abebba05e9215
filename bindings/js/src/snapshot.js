// A whole world at one moment, to go back to and to read.
import { RpgError } from "./errors.js";
import { Address } from "./wasm/bridge.js";

/** @import {Entity} from "./entity.js" */
/** @import {Bridge} from "./wasm/bridge.js" */

/** @typedef {{entity: Entity, number: number, userId: bigint}} EntityKey */

/**
 * It never changes, and shares every unchanged page with the one before. Dispose of it when it is no longer needed:
 * the garbage collector gets round to that late, since it does not know how much a snapshot holds.
 */
export class Snapshot {
  #bridge;

  /**
   * Only a world makes snapshots.
   * @param {Bridge} bridge
   * @param {number} address
   */
  constructor(bridge, address) {
    this.#bridge = bridge;
    bridge.holdSnapshot(this, address);
  }

  /**
   * The tick at which it was taken.
   * @returns {number}
   */
  get now() {
    return this.#bridge.call("rpg_snapshot_now", this.#bridge.addressOf(this));
  }

  /**
   * Oldest first.
   * @returns {EntityKey[]}
   */
  listEntities() {
    const bridge = this.#bridge;
    const codec = bridge.codecs.of("rpg_entity_key");
    const snapshot = bridge.addressOf(this);
    return bridge.within(() => {
      const length = bridge.call("rpg_snapshot_entities", snapshot, new Address(0), 0);
      const keys = bridge.allocate(length * codec.size);
      bridge.call("rpg_snapshot_entities", snapshot, new Address(keys), length);
      return Array.from({ length }, (_, index) => codec.read(bridge, keys + index * codec.size));
    });
  }

  /**
   * An entity's values as they were then. Unless it is readable, a stat that was out of date is undefined.
   * @param {number} entity its number
   * @returns {Record<string, number | boolean | undefined>}
   */
  getValues(entity) {
    const bridge = this.#bridge;
    const view = this.#viewOf(entity);
    try {
      return bridge.within(() => bridge.codecs.of("rpg_entity_view").read(bridge, view.value).values);
    } finally {
      bridge.call("rpg_entity_view_free", view);
    }
  }

  /** @param {number} entity */
  #viewOf(entity) {
    const bridge = this.#bridge;
    return bridge.within(() => {
      const output = bridge.allocate(4);
      try {
        bridge.call("rpg_snapshot_view", bridge.addressOf(this), entity, new Address(output));
      } catch (error) {
        // Having no world, the C function leaves no message.
        const isMissing = error instanceof RpgError && error.code === "stale";
        throw isMissing ? new RpgError("stale", `the snapshot has no entity ${entity}`) : error;
      }
      return new Address(bridge.wordAt(output));
    });
  }

  dispose() {
    this.#bridge.releaseSnapshot(this);
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}
