// What the workbench's server accepts and refuses.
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

test("a wrong token, Host or Origin and an oversized request are refused", async (context) => {
  const folder = copyScenes(context);
  const address = await startWorkbench(context, folder, ["camp.lua", "--no-open"]);
  const { origin, port } = new URL(address);
  const statusOf = async (...request) => (await fetchPlainly(...request)).status;
  const command = async (members) =>
    JSON.parse((await fetchPlainly(`${address}command`, { body: JSON.stringify(members) })).body);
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

  for (const file of ["camp.lua", "sub/a.save.json", ""]) {
    assert.match((await command({ do: "save", file })).error, /must end in \.save\.json/);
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
  const quiet = await startWorkbench(context, folder, ["camp.lua", "--no-open"], env);
  const address = await startWorkbench(context, folder, ["camp.lua"], env);
  assert.notEqual(new URL(quiet).pathname, new URL(address).pathname);
  await becomes(() => fs.readFileSync(opened, "utf8"), `${address}\n`);
});
