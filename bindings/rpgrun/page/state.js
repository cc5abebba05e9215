// The page's state as immutable values.
// What has not changed stays the same object, so a view can skip its work by comparing identities.

/** @import {Changes, Entity, Sections, State} from "./types.js" */

/** @type {State} */
export const initialState = {
  version: 0,
  status: {
    title: "",
    tick: 0,
    tickRate: 60,
    isAttached: false,
    isPlaying: false,
    canTick: false,
    outcome: null,
    undo: null,
    redo: null,
    replayTicks: null,
    outdated: [],
  },
  may: { pause: false, edit: false, scrub: false, load: false, useFiles: false, runAgain: false },
  problems: [],
  auras: [],
  catalogue: { buffs: [], items: [], archetypes: [], abilities: [] },
  details: null,
  buffOffer: null,
  itemOffer: null,
  edits: [],
  timeline: { first: 0, last: 0, edits: [], samples: [], bars: {} },
  log: [],
  entities: [],
  query: {
    selected: -1,
    charted: "",
    logFilter: "",
    logsSelected: false,
    logsRules: false,
    logLines: 1,
    buff: null,
    item: null,
  },
  camera: null,
  sizes: {
    entities: 200,
    inspector: 400,
    timeline: Math.round(0.23 * innerHeight),
    log: Math.round(0.33 * innerHeight),
  },
  search: "",
  scrolled: 0,
  roster: [],
  files: [],
  clash: null,
  notice: null,
  connection: "good",
};

/**
 * Gives what equals `next`, and is made of the parts of `previous` wherever they are equal.
 * @template T
 * @param {any} previous
 * @param {T} next Fresh from JSON: it is reused.
 * @returns {T}
 */
export function share(previous, next) {
  const areAlike = previous && next && typeof next === "object" && previous.constructor === next.constructor;
  if (previous === next || !areAlike) return next;
  const parts = /** @type {Record<string, unknown>} */ (next);
  const keys = Object.keys(parts);
  let isSame = keys.length === Object.keys(previous).length;
  for (const key of keys) {
    const part = share(previous[key], parts[key]);
    if (part !== parts[key]) parts[key] = part;
    isSame &&= part === previous[key];
  }
  return isSame ? previous : next;
}

/**
 * Where the entity of that id is, or would go.
 * @param {Entity[]} entities
 * @param {number} id
 */
function placeOf(entities, id) {
  let low = 0;
  for (let high = entities.length; low < high;) {
    const middle = (low + high) >> 1;
    if (entities[middle].id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Entity[]} entities
 * @param {number} id
 * @returns {Entity | undefined}
 */
export function findEntity(entities, id) {
  const entity = entities[placeOf(entities, id)];
  return entity?.id === id ? entity : undefined;
}

/**
 * @param {Entity[]} entities
 * @param {Changes} changes
 */
function withChanges(entities, { isWhole, removed, updated, moved }) {
  const gone = new Set(removed);
  const next = isWhole ? [] : entities.filter((entity) => !gone.has(entity.id));
  for (const entity of updated) {
    const place = placeOf(next, entity.id);
    if (next[place]?.id === entity.id) next[place] = share(next[place], entity);
    else next.splice(place, 0, entity);
  }
  const numbers = JSON.parse(`[${moved}]`);
  for (let at = 0, place = 0; at < numbers.length; at += 4) {
    while (next[place].id < numbers[at]) place++;
    next[place] = { ...next[place], x: numbers[at + 1], y: numbers[at + 2], gauge: numbers[at + 3] };
  }
  const isSame = next.length === entities.length && next.every((entity, place) => entity === entities[place]);
  return isSame ? entities : next;
}

/**
 * @param {State} state
 * @param {Partial<Sections> & {changes?: Changes}} delta
 * @returns {State}
 */
export function withDelta(state, { changes, ...sections }) {
  const entities = changes ? withChanges(state.entities, changes) : state.entities;
  const shared = Object.entries(sections).map(([name, section]) => [
    name,
    share(state[/** @type {keyof Sections} */ (name)], section),
  ]);
  return { ...state, ...Object.fromEntries(shared), entities, connection: "good" };
}

/**
 * @param {object} one
 * @param {object} other With the same keys.
 */
export function haveSameParts(one, other) {
  return Object.entries(one).every(([key, part]) => part === Reflect.get(other, key));
}
