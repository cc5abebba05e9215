// bench_workbench.js RPGRUN: what the server and the page do while a crowd plays. Ten entities are the baseline:
// they show what this machine and its browser give to a page with nothing to do. It needs Linux's /proc.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { copyScenes, launchBrowser, openPage, startWorkbench } from "./harness.js";

const SECONDS = 6;
/** Smooth is this share of the baseline's ticks, updates and frames. */
const SMOOTH = 0.9;
const CROWDS = [
  { name: "10, all active", count: 10, oneIn: 1 },
  { name: "10,000, a tenth active", count: 10000, oneIn: 10, hasTarget: true },
  { name: "10,000, all active", count: 10000, oneIn: 1 },
];

/** @param {number} pid */
function processorMilliseconds(pid) {
  const [user, system] = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
  return 10 * (Number(user) + Number(system));
}

/** Runs in the page. */
function startCounting() {
  const counts = (window.counts = { frames: 0, updates: 0, bytes: 0 });
  const countFrame = () => {
    counts.frames++;
    requestAnimationFrame(countFrame);
  };
  countFrame();
  new PerformanceObserver((list) => {
    for (const answer of list.getEntries()) {
      counts.updates++;
      counts.bytes += answer.encodedBodySize;
    }
  }).observe({ type: "resource" });
}

/**
 * @param {import("playwright-core").Browser} browser
 * @param {{count: number, oneIn: number}} crowd
 */
async function measure(browser, { count, oneIn }) {
  const endings = [];
  const context = { after: (ending) => endings.unshift(ending) };
  try {
    const words = ["crowd.lua", String(count), String(oneIn), "--no-open"];
    const { address, pid } = await startWorkbench(context, copyScenes(context), words);
    const page = await openPage(context, browser, address);
    const tools = await page.context().newCDPSession(page);
    await tools.send("Performance.enable", { timeDomain: "threadTicks" });
    await page.locator(".value").first().waitFor();
    await page.locator('button:text-is("Play")').click();
    await page.evaluate(startCounting);
    const read = async () => ({
      ...(await page.evaluate(() => ({
        ...window.counts,
        seconds: performance.now() / 1000,
        ticks: Number(document.querySelector("#tick").textContent),
      }))),
      server: processorMilliseconds(pid),
      page: 1000 * (await tools.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value,
    });
    await sleep(1000);
    const before = await read();
    await sleep(1000 * SECONDS);
    const after = await read();
    const per = (amount, unit) => (after[amount] - before[amount]) / (after[unit] - before[unit]);
    return {
      "ticks/s": per("ticks", "seconds"),
      "updates/s": per("updates", "seconds"),
      "frames/s": per("frames", "seconds"),
      "KB/update": per("bytes", "updates") / 1000,
      "server ms/update": per("server", "updates"),
      "page ms/update": per("page", "updates"),
    };
  } finally {
    for (const ending of endings) await ending();
  }
}

const browser = await launchBrowser();
const printRow = (label, cells) => console.log(label.padEnd(24) + cells.join("  "));
let baseline = null;
for (const crowd of CROWDS) {
  const figures = await measure(browser, crowd);
  if (!baseline) printRow("entities", Object.keys(figures));
  baseline ??= figures;
  const cells = Object.entries(figures).map(([name, figure]) => figure.toFixed(1).padStart(name.length));
  const isSmooth = ["ticks/s", "updates/s", "frames/s"].every((rate) => figures[rate] >= SMOOTH * baseline[rate]);
  printRow(crowd.name, crowd.hasTarget ? [...cells, isSmooth ? "ok" : "MISSED"] : cells);
  if (crowd.hasTarget && !isSmooth) process.exitCode = 1;
}
await browser.close();
