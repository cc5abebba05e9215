// The page that `rpgrun sim --report` writes.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE_NAME, copyScenes, launchBrowser, openPage, rpgrun } from "./harness.js";

test("it is one file with charts, in which names stay text", async (context) => {
  const folder = copyScenes(context);
  const simulated = rpgrun(folder, "sim", "duel.lua", "--runs", "20", "--report", "duel.html");
  assert.equal(simulated.status, 0, simulated.stderr);
  const report = path.join(folder, "duel.html");
  const browser = await launchBrowser();
  const page = await openPage(context, browser, "about:blank").finally(() => context.after(() => browser.close()));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(report).href);

  for (const section of ["#outcomes", "#metrics", "#sources", "#uptimes"]) {
    assert.ok((await page.locator(section).innerText()).includes(HOSTILE_NAME), section);
    const chart = await page.locator(`${section} svg`).first().boundingBox();
    assert.ok(chart.width > 20 && chart.height > 2, section);
  }
  assert.deepEqual(requests, [pathToFileURL(report).href]);
});
