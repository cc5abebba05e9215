// Runs the fight. It is a worker so that the page can end a main script that never returns.

/** @import {Entity, World} from "rpgrun" */

/** @typedef {{name: string, stacks: number, remaining: number | undefined, isHarmful: boolean}} Buff */

/**
 * @typedef {object} Fighter
 * @property {number} number
 * @property {string} name
 * @property {string} role
 * @property {number} team
 * @property {boolean} isAlive
 * @property {number} life
 * @property {number} maxLife
 * @property {number} shield
 * @property {Buff[]} buffs
 */

/** @typedef {{fighter: number, amount: number, kind: "damage" | "critical" | "heal"}} Blow */

/**
 * What the page shows after some time has passed.
 * @typedef {object} Frame
 * @property {number} time
 * @property {Fighter[]} fighters
 * @property {Blow[]} blows since the last frame
 * @property {string[]} lines printed since the last frame
 * @property {{outcome: string | undefined, checksum: string}} [end]
 */

/**
 * @typedef {{kind: "load", engineUrl: string}
 *   | {kind: "start", files: Record<string, string>, seed: number}
 *   | {kind: "advance", seconds: number}} Request
 */
/** @typedef {{frame?: Frame, problem?: string}} Reply */

/** However much the visitor's scripts make, the page is sent no more than it can draw. */
const MOST = { fighters: 48, buffs: 12, blows: 24, lines: 300, lineLength: 500 };

/** @type {import("rpgrun").Engine} */
let engine;
/** @type {World} */
let world;
/** @type {string[]} */
let lines = [];

/** @param {string} line */
function print(line) {
  if (lines.push(line.slice(0, MOST.lineLength)) > MOST.lines) lines.shift();
}

/**
 * @param {Record<string, string>} files
 * @param {number} seed
 */
function start(files, seed) {
  world?.dispose();
  lines = [];
  world = engine.createWorld({
    files,
    seed,
    print,
    log(level, message) {
      if (level === "warning") print(`warning: ${message}`); // an error is among the reports too
    },
  });
  world.setCatchUp(2);
  world.runFile("arena.lua");
  world.subscribe("event", "took_damage");
  world.subscribe("event", "took_heal");
}

/**
 * @param {Entity} entity
 * @returns {Fighter}
 */
function describeFighter(entity) {
  const { number, name, tags, alive } = entity.inspect();
  const buffs = entity
    .listBuffs()
    .slice(0, MOST.buffs)
    .map((buff) => buff.inspect());
  return {
    number,
    name,
    role: tags[0] ?? "",
    team: entity.get("team"),
    isAlive: alive,
    life: entity.get("hp"),
    maxLife: entity.getMax("hp") ?? entity.get("hp"),
    shield: buffs.reduce((sum, buff) => sum + (buff.shield ?? 0), 0),
    buffs: buffs.map((buff) => ({
      name: buff.name,
      stacks: buff.stacks,
      remaining: buff.remaining,
      isHarmful: buff.tags.includes("debuff"),
    })),
  };
}

/** @returns {Blow[]} */
function takeBlows() {
  return world
    .poll()
    .slice(-MOST.blows)
    .flatMap((notice) => {
      if (notice.kind !== "event" || !notice.event.amount || !notice.entity.isValid) return [];
      const { shape, tags, amount } = notice.event;
      const kind = shape === "heal" ? "heal" : tags.includes("critical") ? "critical" : "damage";
      return { fighter: notice.entity.number, amount, kind };
    });
}

/** @returns {Reply} */
function describeWorld() {
  const isOver = world.isStopped || (world.isIdle && !world.wantsTick);
  return {
    frame: {
      time: world.time,
      fighters: world.listEntities().slice(0, MOST.fighters).map(describeFighter),
      blows: takeBlows(),
      lines: lines.splice(0),
      end: isOver ? { outcome: world.outcome, checksum: world.checksum() } : undefined,
    },
    problem: world.listReports()[0]?.message,
  };
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function answer(request) {
  if (request.kind === "load") {
    /** @type {typeof import("rpgrun")} A worker does not see the page's import map. */
    const { loadEngine } = await import(request.engineUrl);
    engine = await loadEngine();
    return {};
  }
  if (request.kind === "start") start(request.files, request.seed);
  else world.advance(request.seconds);
  return describeWorld();
}

addEventListener("message", async ({ data }) => {
  postMessage(await answer(data).catch((error) => ({ problem: error.message })));
});
