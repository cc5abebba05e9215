// Shared by each test_*.js. They run in the folder that run.sh has made.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { RpgError, loadEngine } from "rpgrun";

export const engine = await loadEngine();

/**
 * A world that has run rules.lua, with a hero and an orc. Whatever it prints or logs is kept.
 * @param {import("rpgrun").WorldOptions} [options]
 */
export function openScene(options) {
  const printed = [];
  const logged = [];
  const world = engine.createWorld({
    tickRate: 10,
    files: { "rules.lua": fs.readFileSync("rules.lua") },
    print: (line) => printed.push(line),
    log: (level, message) => logged.push(`${level}: ${message}`),
    ...options,
  });
  world.runFile("rules.lua");
  const hero = world.spawn("hero", { tags: ["player"], userId: 7 });
  const orc = world.spawn("orc", { values: { team: 2, x: 3 } });
  return { world, hero, orc, printed, logged };
}

/**
 * @param {() => unknown} action
 * @param {string} code
 * @param {RegExp} message
 */
export function assertError(action, code, message) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof RpgError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code, error.message);
    return true;
  });
}

/**
 * @param {{ok: boolean}} result
 * @param {string} refusal
 */
export function assertRefused(result, refusal) {
  assert.deepEqual(result, { ok: false, refusal });
}

/**
 * What a program prints. It must succeed.
 * @param {string[]} words
 */
export function outputOf(...words) {
  return execFileSync(words[0], words.slice(1), { encoding: "utf8", stdio: "pipe" });
}
