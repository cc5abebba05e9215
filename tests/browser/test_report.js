// The page that `rpgrun sim --report` writes.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE_NAME, copyScenes, launchBrowser, openPage, rpgrun } from "./harness.js";

/**
 * Simulates the duel, and opens its report. Gives the page, its address and all that it asked for.
 * @param {import("node:test").TestContext} context
 * @param {string[]} words
 */
async function openReport(context, ...words) {
  const folder = copyScenes(context);
  fs.writeFileSync(path.join(folder, "rematch.lua"), 'require "duel"');
  const simulated = rpgrun(folder, "sim", "duel.lua", "--runs", "20", "--report", "duel.html", ...words);
  assert.equal(simulated.status, 0, simulated.stderr);
  const report = path.join(folder, "duel.html");
  const browser = await launchBrowser();
  const page = await openPage(context, browser, "about:blank").finally(() => context.after(() => browser.close()));
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(report).href);
  return { page, address: pathToFileURL(report).href, requests };
}

/**
 * WCAG's relative luminance.
 * @param {string} colour as "rgb(1, 2, 3)"
 */
function luminance(colour) {
  const [red, green, blue] = colour
    .match(/\d+/g)
    .map((channel) => Number(channel) / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("it is one file with charts, in which names stay text", async (context) => {
  const { page, address, requests } = await openReport(context);
  const charted = "outcomes metrics teams deaths sources causes damage-taken healers healing-taken uptimes";
  for (const section of charted.split(" ")) {
    assert.ok((await page.locator(`#${section}`).innerText()).includes(HOSTILE_NAME), section);
    const chart = await page.locator(`#${section} svg`).first().boundingBox();
    assert.ok(chart.width > 20 && chart.height > 2, section);
  }
  const headings = await page.locator("#split tr").first().locator("th").allInnerTexts();
  assert.ok(headings.includes(`if ${HOSTILE_NAME}`), String(headings));
  const deaths = await page.locator("#deaths tr").allInnerTexts();
  const [title, row] = deaths.map((line) => line.split("\t").map((cell) => cell.trim()));
  assert.equal(row[0], HOSTILE_NAME);
  assert.equal(Number(row[title.indexOf(`if ${HOSTILE_NAME}`)]), 0);
  assert.equal(Number(row[title.indexOf("if hero")]), 1);
  assert.deepEqual(requests, [address]);
});

test("a comparison names the files that differ, under badges that can be read", async (context) => {
  const { page } = await openReport(context, "--vs", "rematch.lua");
  assert.match(await page.locator("header").innerText(), /^Files that differ: duel\.lua .*and rematch\.lua$/m);
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    const badges = await page
      .locator(".key")
      .evaluateAll((keys) => keys.map((key) => [getComputedStyle(key).color, getComputedStyle(key).backgroundColor]));
    assert.equal(badges.length, 2);
    for (const colours of badges) {
      const [darker, lighter] = colours.map(luminance).sort((a, b) => a - b);
      assert.ok((lighter + 0.05) / (darker + 0.05) >= 4.5, `${colours} in ${colorScheme}`);
    }
  }
});
