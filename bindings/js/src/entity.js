// An entity, and all that a game does to one.
import { Handle } from "./handle.js";
import { withMembers } from "./wasm/arguments.js";
import { Address } from "./wasm/bridge.js";

/** @import {Buff} from "./buff.js" */
/** @import {Refusal, Result} from "./errors.js" */

/** @typedef {{x: number, y: number, z?: number}} Point */
/** @typedef {number | boolean | string | Entity} Plain what passes between a game and its scripts */

/**
 * @typedef {object} EntityInfo
 * @property {number} number 1, 2, ...: what scripts call `id`. It means the same on every peer
 * @property {string} name
 * @property {string[]} tags with their parents
 * @property {boolean} valid false once it has despawned
 * @property {boolean} alive
 * @property {boolean} readable false once a despawned entity's values are gone
 * @property {boolean} hostOwned
 * @property {bigint} userId
 */

/**
 * @typedef {object} Query
 * @property {string[]} [tags] counts the `only` modifiers whose tags are all among these
 * @property {number} [base] in place of the stat's own
 * @property {Entity} [target] for the modifiers that read `target.NAME`
 */

/** @typedef {"base" | "add" | "inc" | "more" | "final" | "at_least" | "at_most" | "set"} Operation */

/**
 * One operation on one stat, or on all stats with a tag.
 * @typedef {object} Modifier
 * @property {string} [stat]
 * @property {string} [tag]
 * @property {Operation} operation
 * @property {number | boolean} [value]
 * @property {string} [formula] in place of `value`
 * @property {string} [when] a formula
 * @property {string[]} [only]
 * @property {string[]} [anyOf]
 * @property {string[]} [noneOf]
 * @property {"whole" | "flat" | "inc"} [part]
 * @property {number} [priority]
 */

/**
 * @typedef {object} ApplyOptions
 * @property {Entity} [source]
 * @property {number} [stacks]
 * @property {number} [duration] in place of the buff's own
 * @property {Record<string, number>} [params]
 */

/**
 * @typedef {object} HitOptions
 * @property {string} [type] of the amount
 * @property {Record<string, number>} [parts] further amounts, by damage type
 * @property {Entity} [source]
 * @property {string[]} [tags]
 * @property {boolean} [raw] skips the source's hooks and scaling
 * @property {boolean} [roll] the source's steps that roll add to it
 */

/**
 * Plain data, which JSON can hold.
 * @typedef {object} Item
 * @property {string} base
 * @property {number} [level] by default 1
 * @property {{name: string, params?: Record<string, number>}[]} [affixes]
 */

/** @typedef {{ok: true, refusal?: undefined} | {ok: false, refusal: Refusal, blocker?: string}} AbilityResult */

/**
 * @typedef {object} AbilityInfo
 * @property {string} name
 * @property {"ok" | Refusal} readiness
 * @property {string | undefined} blocker the flag that blocks it
 * @property {number | undefined} level of one that is learned
 * @property {number} charges
 * @property {number} maxCharges
 * @property {number} cooldown seconds for a whole charge
 * @property {number} readyIn seconds until the next
 * @property {boolean} isCasting
 * @property {boolean} isOn
 * @property {Entity | Point | undefined} target of its cast or channel
 */

const SIZE_MAX = 2 ** 32 - 1;

/** Once it has despawned, a change is refused with "gone", and before long a read is a "stale" error. */
export class Entity extends Handle {
  /**
   * All about it, in one call.
   * @returns {EntityInfo}
   */
  inspect() {
    return this.bridge.call("rpg_inspect_entity", this);
  }

  get name() {
    return this.inspect().name;
  }

  /** What scripts call `id`. */
  get number() {
    return this.inspect().number;
  }

  get userId() {
    return this.inspect().userId;
  }

  /** False for a corpse, and for an entity that has despawned. */
  get isAlive() {
    return this.isValid && this.getFlag("alive");
  }

  /**
   * A copy: to move the entity, assign a whole point.
   * @returns {Readonly<Required<Point>>}
   */
  get position() {
    return Object.freeze(this.bridge.call("rpg_get_position", this));
  }

  /** @param {Point} point */
  set position(point) {
    this.world.setPositions([this], [point.x, point.y, point.z ?? 0]);
  }

  /** @returns {Result} */
  despawn() {
    return this.bridge.attempt("rpg_despawn", this);
  }

  /**
   * Runs its hooks now, and queues the rules. For replays and rollback, send an input instead.
   * @param {string} event
   * @param {Record<string, Plain>} [fields]
   * @returns {Result}
   */
  emit(event, fields) {
    return this.bridge.attempt("rpg_emit", this, event, { fields });
  }

  // ---- Tags ----

  /** With their parents. */
  listTags() {
    return this.inspect().tags;
  }

  /**
   * @param {string} tag
   * @returns {boolean}
   */
  is(tag) {
    return this.bridge.call("rpg_is", this, tag);
  }

  /**
   * @param {string} tag
   * @returns {Result}
   */
  addTag(tag) {
    return this.bridge.attempt("rpg_add_tag", this, tag);
  }

  /**
   * @param {string} tag
   * @returns {Result}
   */
  removeTag(tag) {
    return this.bridge.attempt("rpg_remove_tag", this, tag);
  }

  // ---- Values ----

  /**
   * A stat, resource or variable; or a flag, as 0 or 1.
   * @param {string} name
   * @param {Query} [query]
   * @returns {number}
   */
  get(name, query) {
    return query === undefined
      ? this.bridge.call("rpg_get", this, name)
      : this.bridge.call("rpg_get_with", this, name, query);
  }

  /** @param {string} name */
  getFlag(name) {
    return this.get(name) !== 0;
  }

  /**
   * @param {string} name
   * @returns {number}
   */
  getBase(name) {
    return this.bridge.call("rpg_get_base", this, name);
  }

  /**
   * A resource's maximum, if it has one.
   * @param {string} name
   * @returns {number | undefined}
   */
  getMax(name) {
    return this.bridge.call("rpg_get_max", this, name);
  }

  /**
   * A condition gives 0 or 1.
   * @param {string} formula
   * @returns {number}
   */
  eval(formula) {
    return this.bridge.call("rpg_eval", this, formula);
  }

  /**
   * Why a value is what it is, as a table for people.
   * @param {string} name
   * @param {Query} [query]
   * @returns {string}
   */
  explain(name, query) {
    return this.bridge.call("rpg_explain", this, name, query).text;
  }

  /**
   * Assigns a resource, a variable, a coordinate or the team.
   * @param {string} name
   * @param {number | boolean} value
   * @returns {Result}
   */
  set(name, value) {
    return this.bridge.attempt("rpg_set", this, name, value);
  }

  /**
   * For a stat or a flag.
   * @param {string} name
   * @param {number | boolean} value
   * @returns {Result}
   */
  setBase(name, value) {
    return this.bridge.attempt("rpg_set_base", this, name, value);
  }

  /**
   * Adds modifiers, until the handle is removed.
   * @param {Modifier[]} modifiers
   * @param {string} [label] for explanations
   * @returns {Result<Handle>}
   */
  modify(modifiers, label) {
    return this.bridge.attempt("rpg_modify", this, modifiers, label);
  }

  // ---- Combat ----

  /**
   * Gives the life removed.
   * @param {number} amount
   * @param {HitOptions} [options]
   * @returns {Result<number>}
   */
  damage(amount, options) {
    return this.bridge.attempt("rpg_damage", this, withMembers(options, { amount }));
  }

  /**
   * Gives the life restored.
   * @param {number} amount
   * @param {{source?: Entity, tags?: string[]}} [options]
   * @returns {Result<number>}
   */
  heal(amount, options) {
    return this.bridge.attempt("rpg_heal", this, withMembers(options, { amount }));
  }

  /**
   * @param {number} [life] full by default
   * @returns {Result}
   */
  revive(life) {
    return this.bridge.attempt("rpg_revive", this, life);
  }

  // ---- Buffs and traits ----

  /**
   * @param {string} buff
   * @param {ApplyOptions} [options]
   * @returns {Result<Buff>}
   */
  apply(buff, options) {
    return this.bridge.attempt("rpg_apply", this, buff, options);
  }

  /**
   * Gives the number of instances that it finished.
   * @param {string} buff
   * @returns {Result<number>}
   */
  removeBuff(buff) {
    return this.bridge.attempt("rpg_remove_buff", this, buff);
  }

  /**
   * Finishes buffs with the tag, newest first, and gives their number.
   * @param {string} tag
   * @param {number} [most]
   * @param {Entity} [dispeller]
   * @returns {Result<number>}
   */
  dispel(tag, most = SIZE_MAX, dispeller) {
    return this.bridge.attempt("rpg_dispel", this, tag, most, dispeller);
  }

  /**
   * Whether a buff or a trait has this name or tag.
   * @param {string} nameOrTag
   * @returns {boolean}
   */
  has(nameOrTag) {
    return this.bridge.call("rpg_has", this, nameOrTag);
  }

  /**
   * @param {string} buff
   * @returns {number}
   */
  stacks(buff) {
    return this.bridge.call("rpg_stacks", this, buff);
  }

  /**
   * The oldest instance.
   * @param {string} buff
   * @returns {Buff | undefined}
   */
  findBuff(buff) {
    return this.bridge.call("rpg_find_buff", this, buff);
  }

  /**
   * Oldest first.
   * @param {string} [tag]
   * @returns {Buff[]}
   */
  listBuffs(tag) {
    return this.bridge.call("rpg_list_buffs", this, tag);
  }

  /**
   * It has the trait until every grant is removed.
   * @param {string} trait
   * @param {Record<string, number>} [params]
   * @returns {Result<Handle>}
   */
  grant(trait, params) {
    return this.bridge.attempt("rpg_grant", this, trait, params);
  }

  /**
   * Removes every grant, and says whether that finished the trait.
   * @param {string} trait
   * @returns {Result<boolean>}
   */
  revoke(trait) {
    return this.bridge.attempt("rpg_revoke", this, trait);
  }

  // ---- Items ----

  /**
   * Gives the item that was in the slot.
   * @param {Item} item
   * @param {string} [slot] by default, its base's own
   * @returns {Result<Item | undefined>}
   */
  equip(item, slot) {
    return this.#withItem(this.bridge.attempt("rpg_equip", this, withMembers({ slot }, { item })));
  }

  /**
   * Gives the item that was in the slot.
   * @param {string} slot
   * @returns {Result<Item | undefined>}
   */
  unequip(slot) {
    return this.#withItem(this.bridge.attempt("rpg_unequip", this, slot));
  }

  /**
   * @param {string} slot
   * @returns {Item | undefined}
   */
  getItem(slot) {
    return this.#withItem(this.bridge.attempt("rpg_find_gear", this, slot)).value;
  }

  /**
   * The slots in use, in the order they were filled.
   * @returns {string[]}
   */
  listSlots() {
    return this.bridge.call("rpg_list_slots", this);
  }

  /**
   * @param {Result<Handle | undefined>} gear
   * @returns {Result<Item | undefined>}
   */
  #withItem(gear) {
    return gear.ok ? { ok: true, value: gear.value && this.bridge.call("rpg_inspect_gear", gear.value) } : gear;
  }

  // ---- Abilities ----

  /**
   * Uses it, starts to cast it, or switches it off.
   * @param {string} ability
   * @param {Entity | Point} [target]
   */
  useAbility(ability, target) {
    return this.#tryAbility("rpg_use_ability", ability, target);
  }

  /**
   * Refuses as `useAbility` would, and changes nothing.
   * @param {string} ability
   * @param {Entity | Point} [target]
   */
  canUseAbility(ability, target) {
    return this.#tryAbility("rpg_can_use_ability", ability, target);
  }

  /**
   * @param {string} way the C function
   * @param {string} ability
   * @param {Entity | Point | undefined} target
   * @returns {AbilityResult}
   */
  #tryAbility(way, ability, target) {
    const { bridge } = this;
    return bridge.within(() => {
      const blocker = bridge.allocate(bridge.codecs.of("rpg_name").size);
      const result = bridge.attempt(way, this, ability, target, new Address(blocker));
      if (result.ok) return { ok: true };
      return result.refusal === "blocked" ? { ...result, blocker: bridge.nameAt(blocker) } : result;
    });
  }

  /**
   * Ends the cast or channel in progress.
   * @param {string} [reason]
   * @returns {Result}
   */
  interrupt(reason) {
    return this.bridge.attempt("rpg_interrupt", this, reason);
  }

  /**
   * @param {string} ability or a shared cooldown
   * @returns {Result}
   */
  resetCooldown(ability) {
    return this.bridge.attempt("rpg_reset_cooldown", this, ability);
  }

  /**
   * @param {string} ability
   * @param {number} [level] 0 forgets it
   * @returns {Result}
   */
  learnAbility(ability, level = 1) {
    return this.bridge.attempt("rpg_learn_ability", this, ability, level);
  }

  /**
   * @param {string} ability
   * @returns {AbilityInfo}
   */
  inspectAbility(ability) {
    return this.bridge.call("rpg_inspect_ability", this, ability);
  }

  /**
   * Those that it has learned and those that are open to all.
   * @returns {AbilityInfo[]}
   */
  listAbilities() {
    return this.bridge.call("rpg_list_abilities", this);
  }
}
