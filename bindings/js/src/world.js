// A world: its entities, its notices, and its snapshots and saves.
import { Runtime } from "./runtime.js";
import { Snapshot } from "./snapshot.js";
import { checkFunction, withMembers, wrongArgument } from "./wasm/arguments.js";
import { Address } from "./wasm/bridge.js";

/** @import {Display} from "./display.js" */
/** @import {Entity, Item, Point} from "./entity.js" */
/** @import {ErrorCode, Result} from "./errors.js" */
/** @import {Notice} from "./notices.js" */
/** @import {FileContents, WorldOptions} from "./host.js" */
/** @import {EntityKey} from "./snapshot.js" */
/** @import {Bridge} from "./wasm/bridge.js" */

/**
 * @typedef {object} SpawnOptions
 * @property {string} [archetype] the other options come on top of it
 * @property {string[]} [tags]
 * @property {Record<string, number | boolean>} [values] a stat's or flag's base; any other's value; x, y, z and team
 * @property {string[]} [traits]
 * @property {string[]} [buffs]
 * @property {Item[]} [items]
 * @property {boolean} [hostOwned] scripts cannot despawn it
 * @property {bigint | number} [userId] ties it to an object of the game's, across saves too
 */

/**
 * @typedef {"value" | "damage_type" | "event" | "buff" | "trait" | "item" | "affix" | "archetype" | "rule"
 *   | "ability"} DefinitionKind
 */

/**
 * For a save from before the scripts changed.
 * @typedef {object} LoadOptions
 * @property {Record<string, string>} [rename] the present names, by those in the save
 * @property {string[]} [drop] what the save holds under these names is left out
 * @property {string[]} [restartRuns] rules whose waiting runs start again
 * @property {string[]} [dropRuns] rules whose waiting runs are left out
 */

/**
 * @typedef {object} ImportOptions
 * @property {number} [elapsed] seconds that pass for durations, cooldowns and waits
 * @property {LoadOptions} [patch]
 */

/** @typedef {{code: ErrorCode, message: string, count: number}} Report */
/** @typedef {{[index: number]: number, readonly length: number}} NumberArray */

/**
 * @param {unknown} array
 * @param {number} length
 * @param {string} label
 */
function checkLength(array, length, label) {
  if (!(/** @type {NumberArray} */ (array)?.length >= length)) {
    throw wrongArgument(label, `an array of at least ${length} numbers`, array);
  }
}

/** A world, with the sandboxed Lua that runs its rules. */
export class World extends Runtime {
  #bridge;
  #droppedNotices = 0;

  /**
   * `Engine.createWorld` makes worlds.
   * @param {Bridge} bridge
   * @param {WorldOptions} options
   */
  constructor(bridge, options) {
    super(bridge, options);
    bridge.world = this;
    this.#bridge = bridge;
  }

  // ---- The state of play ----

  /**
   * Whether a script has called `rpg.stop`.
   * @returns {boolean}
   */
  get isStopped() {
    return this.#bridge.call("rpg_is_stopped");
  }

  /** @returns {string | undefined} */
  get outcome() {
    return this.#bridge.call("rpg_outcome");
  }

  /** @returns {Record<string, number>} */
  metrics() {
    return this.#bridge.call("rpg_metrics");
  }

  /**
   * The faults of hooks and rules, which had no caller to throw to. Oldest first.
   * @returns {Report[]}
   */
  listReports() {
    return this.#bridge.call("rpg_reports");
  }

  clearReports() {
    this.#bridge.call("rpg_clear_reports");
  }

  /**
   * In bytes.
   * @returns {{engine: number, script: number, range: number}}
   */
  get memory() {
    return this.#bridge.call("rpg_world_memory");
  }

  /**
   * A hash of all that a save would hold, as the 16 digits that `rpgrun --checksum` prints.
   * @returns {string}
   */
  checksum() {
    return this.#bridge.call("rpg_checksum").toString(16).padStart(16, "0");
  }

  // ---- Definitions ----

  /**
   * @param {DefinitionKind} kind
   * @returns {string[]}
   */
  listDefinitions(kind) {
    return this.#bridge.call("rpg_list_definitions", kind);
  }

  /**
   * A definition's name for players.
   * @param {DefinitionKind} kind
   * @param {string} name
   * @param {string} [locale]
   * @returns {string}
   */
  label(kind, name, locale) {
    return this.#bridge.call("rpg_label", kind, name, locale);
  }

  /**
   * Takes translations from a sheet, in place of those that were last given under its name.
   * @param {string} sheet
   * @param {FileContents} contents CSV
   */
  loadStrings(sheet, contents) {
    this.#bridge.call("rpg_load_strings", sheet, contents);
  }

  // ---- Entities ----

  /**
   * The entity that holds global values. It is another after a load.
   * @returns {Entity}
   */
  get worldEntity() {
    return this.#bridge.call("rpg_world_entity");
  }

  /**
   * @param {string} name
   * @param {SpawnOptions} [options]
   * @returns {Entity}
   */
  spawn(name, options) {
    // Its one refusal is for a spawn from a hook, which JavaScript has none of.
    return this.#bridge.call("rpg_spawn", withMembers(options, { name }));
  }

  /**
   * The oldest of that name.
   * @param {string} name
   * @returns {Entity | undefined}
   */
  findEntity(name) {
    return this.#bridge.call("rpg_find_entity", name);
  }

  /**
   * @param {number} number
   * @returns {Entity | undefined}
   */
  entityByNumber(number) {
    return this.#bridge.call("rpg_entity_by_number", number);
  }

  /**
   * @param {bigint | number} userId
   * @returns {Entity | undefined}
   */
  entityByUserId(userId) {
    return this.#bridge.call("rpg_entity_by_user_id", userId);
  }

  /**
   * Oldest first, with the dead.
   * @param {string} [tag]
   * @returns {Entity[]}
   */
  listEntities(tag) {
    return this.#bridge.call("rpg_list_entities", tag);
  }

  /**
   * The living within a radius, nearest first.
   * @param {Point} centre
   * @param {number} radius
   * @param {string} [tag]
   * @param {Entity} [except]
   * @returns {Entity[]}
   */
  near(centre, radius, tag, except) {
    return this.#bridge.call("rpg_near", centre, radius, tag, except);
  }

  /**
   * One value of each entity; NaN for one that is gone.
   * @template {NumberArray} [T=Float64Array]
   * @param {Entity[]} entities
   * @param {string} name
   * @param {T} [values] to fill, in place of a new array
   * @returns {T}
   */
  getMany(entities, name, values) {
    return this.#readNumbers(entities.length, values, (block) =>
      this.#bridge.call("rpg_get_many", entities, name, block),
    );
  }

  /**
   * The x, y and z of each entity in turn; NaN for one that is gone.
   * @template {NumberArray} [T=Float64Array]
   * @param {Entity[]} entities
   * @param {T} [positions] to fill, in place of a new array
   * @returns {T}
   */
  getPositions(entities, positions) {
    const read = (/** @type {Address} */ block) => this.#bridge.call("rpg_get_positions", entities, block);
    return this.#readNumbers(3 * entities.length, positions, read);
  }

  /**
   * Moves the entities as one change, but for those that are gone.
   * @param {Entity[]} entities
   * @param {NumberArray} positions the x, y and z of each in turn
   */
  setPositions(entities, positions) {
    const bridge = this.#bridge;
    const codec = bridge.codecs.of("rpg_number");
    const count = 3 * entities.length;
    checkLength(positions, count, "positions");
    bridge.within(() => {
      const block = bridge.allocate(count * codec.size);
      for (let at = 0; at < count; at++) {
        // What getPositions gives for an entity that is gone may come back.
        const coordinate = Number.isNaN(positions[at]) ? undefined : positions[at];
        codec.write(bridge, block + at * codec.size, coordinate, "a coordinate");
      }
      bridge.call("rpg_set_positions", entities, new Address(block));
    });
  }

  /**
   * @param {number} count
   * @param {NumberArray | undefined} given
   * @param {(block: Address) => void} fill
   * @returns {any} `given`, or a new array
   */
  #readNumbers(count, given, fill) {
    const bridge = this.#bridge;
    const codec = bridge.codecs.of("rpg_number");
    const numbers = given ?? new Float64Array(count);
    checkLength(numbers, count, "the array to fill");
    bridge.within(() => {
      const block = bridge.allocate(count * codec.size);
      fill(new Address(block));
      for (let at = 0; at < count; at++) numbers[at] = codec.read(bridge, block + at * codec.size) ?? NaN;
    });
    return numbers;
  }

  // ---- Items ----

  /**
   * Draws affixes by weight, with the world's dice.
   * @param {string} base
   * @param {number} level
   * @param {number} affixCount fewer when none is left
   * @returns {Item}
   */
  rollItem(base, level, affixCount) {
    return this.#bridge.call("rpg_roll_item", base, level, affixCount);
  }

  /**
   * Copies an item, and rolls the params that it leaves out.
   * @param {Item} item
   * @returns {Item}
   */
  makeItem(item) {
    return this.#bridge.call("rpg_make_item", item);
  }

  /**
   * The base's line, then one for each affix.
   * @param {Item} item
   * @param {string} [locale]
   * @returns {string[]}
   */
  describeItem(item, locale) {
    return this.#bridge
      .call("rpg_describe_item_lines", item, locale)
      .map((/** @type {{text: string}} */ line) => line.text);
  }

  // ---- Notices and displays ----

  /**
   * @param {Notice["kind"]} kind
   * @param {string} [name] an event, a value or a kind of display; without it, every event or every display
   */
  subscribe(kind, name) {
    this.#bridge.call("rpg_subscribe", kind, name);
  }

  /**
   * @param {Notice["kind"]} kind
   * @param {string} [name]
   * @returns {Result}
   */
  unsubscribe(kind, name) {
    return this.#bridge.attempt("rpg_unsubscribe", kind, name);
  }

  /**
   * Takes the notices since the last poll, oldest first.
   * @returns {Notice[]}
   */
  poll() {
    const { items, dropped } = this.#bridge.call("rpg_poll");
    this.#droppedNotices = dropped;
    return items;
  }

  /** How many notices the last poll lacked, since only 64 MiB of them can wait. */
  get droppedNotices() {
    return this.#droppedNotices;
  }

  /**
   * Has each tick end by handing over its notices, in place of polling.
   * @param {((notice: Notice) => void) | undefined} listener may read the world, but not change it
   */
  setListener(listener) {
    if (listener !== undefined) checkFunction(listener, "listener");
    this.#bridge.call("rpg_js_set_listener", listener !== undefined);
    this.#bridge.callbacks.listener = listener;
  }

  /**
   * Oldest first.
   * @param {Entity} [viewer] only those whose audience includes it
   * @returns {Display[]}
   */
  listDisplays(viewer) {
    return this.#bridge.call("rpg_list_displays", viewer);
  }

  // ---- Snapshots ----

  /** @param {boolean} [readable] false computes no stat first, which is enough for rollback */
  takeSnapshot(readable = true) {
    return new Snapshot(this.#bridge, this.#bridge.call("rpg_take_snapshot", readable ? "readable" : "bare"));
  }

  /**
   * Makes the world what it was. Handles and numbers are given out again, so deal with those that went first.
   * @param {Snapshot} snapshot
   * @returns {{went: EntityKey[], cameBack: EntityKey[]}}
   */
  restore(snapshot) {
    if (!(snapshot instanceof Snapshot)) throw wrongArgument("snapshot", "a Snapshot", snapshot);
    const restoration = this.#bridge.call("rpg_restore", this.#bridge.addressOf(snapshot));
    this.#bridge.forgetNames();
    return restoration;
  }

  /**
   * Whether the tick in progress, or else the next, has been run before a restore.
   * @returns {boolean}
   */
  get isResimulating() {
    return this.#bridge.call("rpg_is_resimulating");
  }

  // ---- Saves and exports, which are JSON, and the same in every language ----

  save() {
    return this.#takeText((saved) => this.#bridge.call("rpg_save", saved));
  }

  /**
   * Replaces the state of play, and makes every handle stale; or else changes nothing. Run the scripts first.
   * @param {string} text
   * @param {LoadOptions} [options]
   */
  load(text, options) {
    this.#giveText("rpg_load", text, options);
  }

  /**
   * All that belongs to these entities, for another world.
   * @param {Entity[]} entities
   */
  export(entities) {
    return this.#takeText((saved) => this.#bridge.call("rpg_export", entities, saved));
  }

  /**
   * Exports the entities and despawns them, for a move: none of their hooks or rules runs here again.
   * @param {Entity[]} entities
   * @returns {Result<string>}
   */
  exportAndDespawn(entities) {
    /** @type {Result | undefined} */
    let result;
    const text = this.#takeText((saved) => (result = this.#bridge.attempt("rpg_export_and_despawn", entities, saved)));
    return result?.ok === false ? result : { ok: true, value: text };
  }

  /**
   * Adds the entities of an export, and gives them in its order; or else changes nothing.
   * @param {string} text
   * @param {ImportOptions} [options]
   * @returns {Entity[]}
   */
  import(text, options) {
    return this.#giveText("rpg_import", text, options);
  }

  /**
   * @param {(saved: Address) => void} write
   * @returns {string}
   */
  #takeText(write) {
    const bridge = this.#bridge;
    const codec = bridge.codecs.of("rpg_saved");
    return bridge.within(() => {
      const saved = new Address(bridge.allocate(codec.size));
      write(saved);
      try {
        return codec.read(bridge, saved.value).text;
      } finally {
        bridge.call("rpg_saved_free", saved);
      }
    });
  }

  /**
   * @param {string} reader the C function
   * @param {string} text
   * @param {object} [options]
   */
  #giveText(reader, text, options) {
    const bridge = this.#bridge;
    if (typeof text !== "string") throw wrongArgument("text", "a string", text);
    return bridge.within(() => {
      const { address, size } = bridge.copyIn(text);
      return bridge.call(reader, new Address(address), size, options);
    });
  }
}
