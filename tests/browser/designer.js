// The workbench's page, with short ways to do in it what a designer does.
import fs from "node:fs";
import path from "node:path";
import { after } from "node:test";
import { becomes, copyScenes, launchBrowser, openPage, startWorkbench } from "./harness.js";

const browser = await launchBrowser();
after(() => browser.close());

/**
 * Runs `rpgrun edit` on a copy of the scenes and the arena, and opens its page.
 * @param {import("node:test").TestContext} context
 */
export async function open(context, script = "camp.lua", ...words) {
  const folder = copyScenes(context);
  const server = await startWorkbench(context, folder, [script, ...words, "--no-open"]);
  return { ...server, ...(await openTab(context, server.address, folder)) };
}

/**
 * @param {import("node:test").TestContext} context
 * @param {string} address
 * @param {string} folder
 */
export async function openTab(context, address, folder) {
  const page = await openPage(context, browser, address);
  const text = (selector) => () => page.locator(selector).innerText();
  const button = (name) => page.locator(`button:text-is("${name}")`);
  const field = (name) => page.locator(`input[aria-label="${name}"]`);
  const bench = {
    folder,
    page,
    text,
    button,
    field,
    tick: async () => Number(await text("#tick")()),
    value: (name) => () => page.locator(`.value[data-name="${name}"] output`).textContent(),
    async set(name, value) {
      await field(name).fill(String(value));
      await field(name).press("Enter");
    },
    async select(name) {
      await page.locator(".entity", { hasText: name }).click();
      await becomes(text("#inspector h2"), name);
    },
    async playPast(tick) {
      await button("Play").click();
      await becomes(bench.tick, (now) => now > tick);
      await button("Pause").click();
      await button("Play").waitFor();
      return bench.tick();
    },
    async useFiles(action) {
      await page.locator("#files summary").click();
      await button(action).click();
    },
    async apply(buff, fields = {}) {
      await page.selectOption("[name=buff]", buff);
      for (const [name, typed] of Object.entries(fields)) await page.fill(`#buffs [name="${name}"]`, typed);
      await button("Apply").click();
    },
    async rollAndEquip() {
      await button("Roll").click();
      await button("Equip").click();
    },
    /** Runs that many ticks, and waits for the page to show them. */
    async step(ticks = 1) {
      const from = await bench.tick();
      await page.locator("h1").click();
      for (let done = 0; done < ticks; done++) await page.keyboard.press(".");
      await becomes(bench.tick, from + ticks);
    },
    async scrub(to) {
      await field("Tick").fill(String(to));
      await becomes(bench.tick, to);
    },
    /** Of a point on the x axis, while the map fits the hero at 0 and the rival at 6. */
    async placeOnMap(along) {
      const { x, y, width, height } = await page.locator("canvas").boundingBox();
      return { x: x + width / 2 + (along - 3) * Math.min(width / 18.6, height / 12), y: y + height / 2 };
    },
    /** Presses on the hero, and drags it to the right. */
    async dragHero() {
      for (const step of [0, 1, 2]) {
        const { x, y } = await bench.placeOnMap(step);
        await page.mouse.move(x, y);
        if (step === 0) await page.mouse.down();
        await becomes(bench.value("x"), (shown) => Math.abs(shown - step) < 0.1);
      }
    },
    rewrite(file, from, to) {
      fs.writeFileSync(path.join(folder, file), fs.readFileSync(path.join(folder, file), "utf8").replace(from, to));
    },
  };
  await page.locator(".value").first().waitFor();
  return bench;
}
