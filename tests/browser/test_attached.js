// The workbench on a running game: examples/game, which is the second argument, without a screen.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { test } from "node:test";
import { openTab } from "./designer.js";
import { becomes, copyScenes, startServer } from "./harness.js";

const game = process.argv[3];
const options = { skip: !game && "examples/game is not built" };

/** @param {import("node:test").TestContext} context */
async function attach(context, flag) {
  const folder = copyScenes(context);
  const env = {
    ...process.env,
    SDL_VIDEODRIVER: "dummy",
    SDL_RENDER_DRIVER: "software",
    SDL_FRAMEBUFFER_ACCELERATION: "0",
  };
  const { address } = await startServer(context, spawn(game, [`${folder}/game/crypt.lua`, flag], { env }));
  return openTab(context, address, folder);
}

test("a game that allows it is paused, edited, scrubbed and reloaded", options, async (context) => {
  const { text, tick, value, button, set, step, scrub, select, rewrite } = await attach(context, "--workbench");
  await select("slime");
  await becomes(tick, (now) => now > 30);
  await button("Pause").click();
  await button("Play").waitFor();
  await scrub(30);
  const x = await value("x")();
  assert.ok(x > 2.5, "it walks only where the game's own function finds no wall");
  await set("x", 20);
  await becomes(value("x"), "20");
  await step(2);
  await becomes(value("x"), (moved) => moved > 19.8 && moved < 20);
  await button("Undo").click();
  await button("Undo").click();
  await becomes(value("x"), x);
  assert.equal(await tick(), 30);

  await select("hero");
  rewrite("game/rules/stats.lua", "{ base = 10 }", "{ base = 15 }");
  await becomes(value("attack"), "15");
  await scrub(3);
  await becomes(value("attack"), "10");
  await button("Play").click();
  await becomes(tick, (now) => now > 5);
  assert.deepEqual([await value("attack")(), await text("#problems")()], ["15", ""]);
});

test("a game that allows only looking is shown, and goes on untouched", options, async (context) => {
  const { page, text, tick, value, button, field, rewrite } = await attach(context, "--look");
  await field("Filter the log").fill("spawned");
  await becomes(text("#lines"), /slime: spawned/);
  assert.ok((await button("Pause").isDisabled()) && (await field("Tick").isDisabled()));
  const edit = { kind: "set", entity: 1, name: "attack", value: 99 };
  for (const name of ["pause", "step", "scrub", "undo", "edit", "again", "save", "load"]) {
    const body = JSON.stringify({ do: name, tick: 0, file: "a", edit });
    const answer = await page.evaluate(
      async (sent) => (await fetch("command", { method: "POST", body: sent })).json(),
      body,
    );
    assert.equal(answer.error, "the game does not allow that");
  }
  assert.equal((await fetch(new URL("/", page.url()))).status, 403, "it has a token too");
  rewrite("game/rules/stats.lua", "{ base = 10 }", "{ base = 15 }");
  await becomes(text("#outdated"), /older version of rules\/stats\.lua/);
  const before = await tick();
  await becomes(tick, (now) => now > before);
  assert.equal(await value("attack")(), "10");
});
