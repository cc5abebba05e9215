// The workbench's server without its page: what it refuses, and the rarer paths.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { becomes, copyScenes, rpgrun, startWorkbench } from "./harness.js";

/**
 * @param {string} address
 * @param {{headers?: http.OutgoingHttpHeaders, body?: string}} [request]
 */
async function fetchPlainly(address, { headers, body } = {}) {
  const method = body === undefined ? "GET" : "POST";
  const [response] = await once(http.request(address, { method, headers }).end(body), "response");
  return { status: response.statusCode, body: await text(response) };
}

/** @param {{address: string}} workbench */
function commandsTo({ address }) {
  return async (members) =>
    JSON.parse((await fetchPlainly(`${address}command`, { body: JSON.stringify(members) })).body);
}

test("a wrong token, Host or Origin and an oversized request are refused", async (context) => {
  const folder = copyScenes(context);
  const { address } = await startWorkbench(context, folder, ["camp.lua", "--no-open"]);
  const { origin, port } = new URL(address);
  const statusOf = async (...request) => (await fetchPlainly(...request)).status;
  const command = commandsTo({ address });
  const body = '{"do": "step"}';

  assert.equal(await statusOf(address), 200);
  assert.equal(await statusOf(`${origin}/`), 403);
  assert.equal(await statusOf(`${address.slice(0, -2)}x/command`, { body }), 403);
  for (const headers of [{ Host: `elsewhere.test:${port}` }, { Origin: "http://elsewhere.test" }, { Origin: "null" }]) {
    assert.equal(await statusOf(`${address}command`, { body, headers }), 403);
  }
  assert.equal(await statusOf(`${address}command`, { body: body.padEnd(16385) }), 413);
  assert.equal(await statusOf(`${address}command`, { body, headers: { "Transfer-Encoding": "chunked" } }), 411);
  assert.equal(await statusOf(`${address}command`, { body: "{" }), 400);
  assert.equal(await statusOf(`${address}camp.lua`), 404);
  assert.equal((await command({ do: "poll" })).status.tick, 0);
  assert.equal(await statusOf(`${address}command`, { body, headers: { Origin: origin } }), 200);
  assert.equal((await command({ do: "poll" })).status.tick, 1);

  for (const file of ["../a", "sub/a.save.json", "sub\\a", ".hidden"]) {
    assert.match((await command({ do: "save", file })).error, /may not start with a dot, or have a folder/);
  }
  assert.match((await command({ do: "replay", file: "none.rpgrec" })).error, /none\.rpgrec/);
  assert.match((await command({ do: "edit", edit: { kind: "apply", entity: 1, buff: "burnig" } })).error, /'burning'/);
  assert.match((await command({ do: "edit", edit: { kind: "despawn", entity: 99 } })).error, /gone/);
  assert.match((await command({ do: "edit" })).error, /no such edit/);
  assert.match((await command([])).error, /no such command/);

  const second = rpgrun(folder, "edit", "camp.lua", "--no-open", "--port", port);
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`cannot listen on 127.0.0.1:${port}`));
});

test("each run has its own token, and opens a browser on it", async (context) => {
  const folder = copyScenes(context);
  const opened = path.join(folder, "opened");
  fs.writeFileSync(opened, "");
  for (const opener of ["xdg-open", "open"]) {
    fs.writeFileSync(path.join(folder, opener), '#!/bin/sh\necho "$1" >>opened\n', { mode: 0o755 });
  }
  const env = { ...process.env, PATH: folder };
  const { address: quiet } = await startWorkbench(context, folder, ["camp.lua", "--no-open"], env);
  const { address } = await startWorkbench(context, folder, ["camp.lua"], env);
  assert.notEqual(new URL(quiet).pathname, new URL(address).pathname);
  await becomes(() => fs.readFileSync(opened, "utf8"), `${address}\n`);
});

test("a broken script opens, and starts over once it is mended", async (context) => {
  const folder = copyScenes(context);
  fs.writeFileSync(path.join(folder, "main.lua"), 'require "part"; rpg.tick(2); print("\\xff"); rpg.spawn("late")');
  fs.writeFileSync(path.join(folder, "part.lua"), "rpg.stat(");
  const command = commandsTo(await startWorkbench(context, folder, ["main.lua", "--no-open"]));
  const poll = () => command({ do: "poll" });
  assert.match((await poll()).problems[0].message, /part\.lua:1:/);
  fs.writeFileSync(path.join(folder, "part.lua"), 'rpg.stat("luck")');
  await becomes(async () => (await poll()).problems.length, 0);

  const names = async () => (await poll()).changes.updated.map(({ name }) => name);
  await command({ do: "step" });
  await command({ do: "edit", label: "Spawn", edit: { kind: "spawn", name: "early" } });
  await command({ do: "step" });
  assert.deepEqual(await names(), ["world", "early", "late"]);
  await command({ do: "edit", label: "Spawn", edit: { kind: "spawn", name: "far", team: 2, x: 3, y: 4.5 } });
  const far = { id: 3, name: "far", tags: [], alive: true, team: 2, x: 3, y: 4.5, gauge: -1 };
  assert.deepEqual((await poll()).changes.updated.at(-1), far);
  assert.ok((await poll()).log.some((line) => line.text === "?"));
  await command({ do: "scrub", tick: 0 });
  assert.deepEqual(await names(), ["world"]);
});

test("a recording holds a load, and its replay can be scrubbed", async (context) => {
  const folder = copyScenes(context);
  const command = commandsTo(await startWorkbench(context, folder, ["camp.lua", "--no-open"]));
  const status = async () => (await command({ do: "poll" })).status;
  const step = { do: "step" };
  const edit = { do: "edit", label: "Set", edit: { kind: "set", entity: 1, name: "gold", value: 3 } };
  const [save, load] = ["save", "load"].map((name) => ({ do: name, file: "a.save.json" }));
  const [record, replay] = ["record", "replay"].map((name) => ({ do: name, file: "a.rpgrec" }));
  for (const each of [step, save, step, step, load, step, edit, step, step, record, replay]) {
    assert.equal((await command(each)).error, undefined);
  }
  assert.match(rpgrun(folder, "test", "a.rpgrec").stdout, /1 passed, 0 failed/);
  await becomes(async () => (await status()).canTick, false);
  assert.match((await command(edit)).error, /a replay cannot be edited/);
  await command({ do: "scrub", tick: 2 });
  assert.equal((await status()).canTick, true);
  await command({ do: "play" });
  await becomes(async () => (await status()).tick, 4);
  assert.deepEqual((await command({ do: "poll" })).problems, []);
});

test("undo reaches past the ticks that are no longer kept", async (context) => {
  const command = commandsTo(await startWorkbench(context, copyScenes(context), ["crowd.lua", "--no-open"]));
  let since = 0;
  const poll = async () => {
    const delta = await command({ do: "poll", since, isNewQuery: true, query: { selected: 1, charted: "x" } });
    since = delta.version;
    return delta;
  };
  await command({ do: "play" });
  await becomes(
    async () => (await poll()).timeline.first,
    (first) => first > 0,
  );
  await command({ do: "undo" });
  assert.deepEqual((await poll()).timeline.samples, [[0, 0]]);
  await command({ do: "redo" });
  assert.ok((await poll()).timeline.samples.at(-1)[1] > 0);
});
