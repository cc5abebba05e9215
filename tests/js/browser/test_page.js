// examples/web, and the manual's page, in Chromium. The arguments are rpgrun and the folder of the packed page.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { HOSTILE_NAME, becomes, launchBrowser, openPage, rpgrun } from "../../browser/harness.js";
import { readBlocks } from "../markdown.js";

const folder = process.argv[3];
const project = fileURLToPath(new URL("../../..", import.meta.url));
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const manual = readBlocks(path.join(project, "docs/javascript.md"));
const server = http.createServer((request, response) => {
  const { pathname } = new URL(request.url, "http://127.0.0.1");
  const sample = manual.find((block) => pathname === `/game/${block.name}`);
  const file = path.join(folder, pathname.replace("/game/node_modules", ""));
  const isFound = sample || fs.existsSync(file);
  response.writeHead(isFound ? 200 : 404, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain" });
  response.end(isFound ? (sample?.text ?? fs.readFileSync(file)) : "");
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");
const site = `http://127.0.0.1:${server.address().port}`;
const browser = await launchBrowser();
after(() => browser.close());

/** @param {import("node:test").TestContext} context */
async function openArena(context) {
  const page = await openPage(context, browser, `${site}/index.html`);
  const text = (selector) => () => page.locator(selector).first().textContent();
  await page.locator(".fighter").first().waitFor();
  await page.selectOption("#speed", "16");
  return {
    page,
    text,
    /** Changes a script, and fights again. */
    async edit(file, change) {
      await page.getByRole("button", { name: new RegExp(`^${path.basename(file)}`) }).click();
      const area = page.getByLabel(file, { exact: true });
      await area.fill(change(await area.inputValue()));
      await area.press("Control+Enter");
    },
  };
}

/** @param {string[]} words */
function playInC(...words) {
  const lines = rpgrun(project, "examples/arena.lua", "--checksum", ...words)
    .stdout.trimEnd()
    .split("\n");
  return { checksum: `checksum ${lines.pop()}`, story: lines.join("\n") };
}

test("the fight has life bars and buffs, pauses, and ends as it does in C", async (context) => {
  const { page, text } = await openArena(context);
  await page.selectOption("#speed", "1");
  await page.fill("#seed", "7");
  await page.click("#fight");
  await page.locator(".buff", { hasText: "banner" }).waitFor();
  await page.click("#pause");
  await page.waitForTimeout(300);
  const clock = await text("#clock")();
  await page.waitForTimeout(300);
  assert.equal(await text("#clock")(), clock);
  await page.selectOption("#speed", "16");
  await page.click("#pause");

  const { checksum, story } = playInC("--seed", "7");
  await becomes(text("#checksum"), checksum);
  assert.equal(await text("#story")(), story);
  assert.equal(await page.locator(".fighter").count(), 6);
  assert.ok((await page.locator(".fallen").count()) >= 3);
  const [, name, life, most] = story.match(/(\w+) walks away with (\d+)\/(\d+)/);
  const card = page.locator(".fighter", { hasText: name });
  assert.equal(await card.locator(".figures").textContent(), `${life} / ${most}`);
  const width = async (part) => (await card.locator(part).boundingBox()).width;
  await becomes(async () => Math.abs((await width(".life")) / (await width(".bar")) - life / most) < 0.01, true);
});

test("an edit changes the fight, stays text, outlasts a reload and can be reverted", async (context) => {
  const { page, text, edit } = await openArena(context);
  await edit("arena/parties.lua", (script) =>
    script.replace("attack = 8", "attack = 800").replace("Brenna", HOSTILE_NAME),
  );
  await becomes(text("#outcome"), "Victory: The Lantern Guard");
  assert.equal(await text(".name")(), HOSTILE_NAME);

  await page.reload();
  await becomes(text(".name"), HOSTILE_NAME);
  await page.selectOption("#speed", "16");
  await page.click(".tab.changed");
  await page.click("#revert");
  await page.click("#fight");
  await becomes(text("#checksum"), playInC().checksum);
  assert.equal(await page.locator(".changed").count(), 0);
});

const ruleThat = (body) => `rpg.rule("faulty", { run = function() ${body} end })`;
const FAULTS = {
  "a syntax error": ["local = 1", /^arena\/buffs\.lua:1: /],
  "an unknown name": [`rpg.buff("x", { modifiers = { { "atack", add = 1 } } })`, /did you mean 'attack'/],
  "an error in a rule": [ruleThat(`rpg.wait(1) error("boom")`), /arena\/buffs\.lua:1: boom/],
  "an endless rule": [ruleThat("while true do end"), /budget|instructions/],
  "an endless loop in a module": ["while true do print(1) end", /endless loop/],
  "endless recursion": [`local function f() ("x"):gsub(".", f) end f()`, /stack overflow/],
  "endless allocation": [`local all = {} while true do all = { all, ("x"):rep(1e5) } end`, /memory/],
};

test("each fault of a script gives a message, and the next fight runs", async (context) => {
  const { page, text, edit } = await openArena(context);
  const original = fs.readFileSync(path.join(project, "examples/arena/buffs.lua"), "utf8");
  for (const [fault, [code, message]] of Object.entries(FAULTS)) {
    await context.test(fault, async () => {
      await edit("arena/buffs.lua", () => `${code} ${original}`);
      await becomes(text("#problem"), message);
      assert.ok(await page.locator("#problem").isVisible());
    });
  }
  await edit("arena/buffs.lua", () => `while true do end ${original}`);
  await edit("arena/buffs.lua", () => original);
  await becomes(text("#checksum"), playInC().checksum);
  assert.ok(await page.locator("#problem").isHidden());
});

test("an error shows its file and marks its line", async (context) => {
  const { page, text, edit } = await openArena(context);
  await edit("arena/stats.lua", (script) => `\n\nerror("here")\n${script}`);
  await page.getByRole("button", { name: "buffs.lua" }).click();
  await page.click("#fight");
  await becomes(text(".tab[aria-current=true]"), "stats.lua");
  assert.equal(await text(".faulty")(), "3");
});

test("every way to nest without end is an error in a worker, whose stack is small", async (context) => {
  const { text, edit } = await openArena(context);
  const nesting = fs.readFileSync(path.join(project, "tests/runtime/nesting.lua"), "utf8");
  await edit("arena.lua", () => `${nesting}\nrpg.stop("survived")`);
  await becomes(async () => (await text("#problem")()) || text("#outcome")(), "Victory: survived");
});

test("a page that holds too many worlds is told so, and disposing of them makes room", async (context) => {
  const page = await openPage(context, browser, `${site}/game/index.html`);
  const { held, code } = await page.evaluate(async () => {
    const engine = await (await import("/rpgrun/src/index.js")).loadEngine();
    const worlds = [];
    try {
      while (worlds.length < 2000) worlds.push(engine.createWorld({ limits: { memory: 1 << 20 } }));
      return {};
    } catch (error) {
      for (const world of worlds) world.dispose();
      engine.createWorld().tick();
      return { held: worlds.length, code: error.code };
    }
  });
  if (held === undefined) return context.skip("this browser has room for them all");
  assert.equal(code, "limit");
  assert.ok(held >= 100, `${held} worlds`);
});

test("the manual's page shows a burning hero", async (context) => {
  const page = await openPage(context, browser, `${site}/game/index.html`);
  await becomes(() => page.locator("p").textContent(), "hp 25, attack 10");
});
