// Plays a script through the package as rpgrun does, so that output, checksums and saves can be compared with C's.
//
//   node play.js SCRIPT [ARG...], with rpgrun's --seed, --tick-rate, --memory, --budget, --ticks, --load, --save
//   and --checksum
import fs from "node:fs";
import { parseArgs } from "node:util";
import { loadEngine } from "rpgrun";

const LONGEST_RUN_SECONDS = 600;

const withValue = ["seed", "tick-rate", "memory", "budget", "ticks", "load", "save"].map((name) => [
  name,
  { type: "string" },
]);
const { values: options, positionals: words } = parseArgs({
  options: { ...Object.fromEntries(withValue), checksum: { type: "boolean" } },
  allowPositionals: true,
});

const world = (await loadEngine()).createWorld({
  loadFile: (path) => (fs.existsSync(path) ? fs.readFileSync(path) : undefined),
  seed: options.seed && BigInt(options.seed),
  tickRate: options["tick-rate"] && Number(options["tick-rate"]),
  limits: {
    memory: options.memory && options.memory * 2 ** 20,
    callInstructions: options.budget && Number(options.budget),
  },
});
world.setArguments(words);
world.runFile(words[0]);
while (world.wantsTick && !world.isStopped) world.tick();
if (options.load) world.load(fs.readFileSync(options.load, "utf8"));

const end = world.now + Number(options.ticks);
const hasMoreToDo = () => (options.ticks ? world.now < end : !world.isIdle && world.time < LONGEST_RUN_SECONDS);
while (!world.isStopped && hasMoreToDo()) world.tick();

if (options.save) fs.writeFileSync(options.save, world.save());
if (options.checksum) console.log(world.checksum());
process.exitCode = world.listReports().length > 0 ? 1 : 0;
