// Shared by each test_*.js and the benchmark, whose first argument is the program.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import {TestContext} from "node:test" */

export const HOSTILE_NAME = "<img src=x onerror=alert(1)>";
const PATIENCE_MILLISECONDS = 30000;
const program = path.resolve(process.argv[2]);

/**
 * A copy of the scenes, the arena and the game, which lasts as long as the test.
 * @param {TestContext} context
 */
export function copyScenes(context) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "rpgrun-"));
  fs.cpSync(fileURLToPath(new URL("scenes", import.meta.url)), folder, { recursive: true });
  for (const name of ["arena", "arena.lua", "game"]) {
    fs.cpSync(fileURLToPath(new URL(`../../examples/${name}`, import.meta.url)), path.join(folder, name), {
      recursive: true,
    });
  }
  context.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * @param {string} folder
 * @param {string[]} words
 */
export function rpgrun(folder, ...words) {
  return spawnSync(program, words, { cwd: folder, encoding: "utf8", timeout: PATIENCE_MILLISECONDS });
}

/**
 * Starts `rpgrun edit`, as startServer() does.
 * @param {TestContext} context
 * @param {string} folder
 * @param {string[]} words
 * @param {NodeJS.ProcessEnv} [env]
 */
export function startWorkbench(context, folder, words, env = process.env) {
  return startServer(context, spawn(program, ["edit", ...words], { cwd: folder, env }));
}

/**
 * Gives the address that the process prints. Ctrl-C must end it cleanly, at `stop` or after the test.
 * @param {TestContext} context
 * @param {import("node:child_process").ChildProcess} child
 */
export async function startServer(context, child) {
  const exit = once(child, "close");
  let complaints = "";
  child.stderr.on("data", (text) => (complaints += text));
  const stop = async () => {
    child.kill("SIGINT");
    assert.deepEqual(await exit, [0, null], complaints);
  };
  context.after(stop);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exit]);
  assert.match(String(address), /^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/, complaints);
  return { address, pid: child.pid, stop };
}

/** The one that $CHROMIUM names, or else the first on the PATH. */
export function launchBrowser() {
  const candidates = (process.env.PATH ?? "")
    .split(path.delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(fs.existsSync);
  assert.ok(executablePath, "install chromium, or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Opens a page, on which a dialog, an exception or an image fails the test.
 * @param {TestContext} context
 * @param {import("playwright-core").Browser} browser
 * @param {string} address
 */
export async function openPage(context, browser, address) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const faults = [];
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  context.after(async () => {
    const images = await page.locator("img").count();
    await page.close();
    assert.deepEqual({ faults, images }, { faults: [], images: 0 });
  });
  await page.goto(address);
  return page;
}

/**
 * Waits until `read` gives what is expected: that value, or what passes that pattern or function.
 * @param {() => unknown} read
 * @param {unknown} expected
 */
export async function becomes(read, expected) {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    const actual = await read();
    if (typeof expected === "function" ? expected(actual) : actual === expected) return;
    if (expected instanceof RegExp && expected.test(actual)) return;
    assert.ok(Date.now() < deadline, `expected ${expected}, but it stays ${JSON.stringify(actual)}`);
    await sleep(20);
  }
}
