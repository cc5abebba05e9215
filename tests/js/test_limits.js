// A script that loops, recurses or allocates without end is an error, and calls leak nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertError, openScene, outputOf } from "./harness.js";

test("an endless rule is reported, and the world goes on", () => {
  const { world } = openScene();
  world.runText(`rpg.rule("endless", { run = function() while true do end end })`);
  world.tick(2);
  assert.deepEqual([world.listReports()[0].code, world.now], ["budget", 2]);
});

test("names that a game makes up take no lasting memory", () => {
  const { world, hero } = openScene({ limits: { memory: 4 << 20 } });
  for (let i = 0; i < 60000; i++) {
    const tag = `owner.${String(i).padStart(40, "0")}`;
    hero.addTag(tag);
    hero.removeTag(tag);
    if (i % 100 === 0) world.tick();
  }
  assert.ok(hero.is("player"));
});

test("recursion in Lua is an error", () => {
  const { world, hero } = openScene({ limits: { memory: 256 << 20 } }); // or that would run out first
  assertError(() => world.runText("local function f() return 1 + f() end f()"), "script", /stack overflow/);
  assert.equal(hero.get("hp"), 100);
});

// V8's two compilers make frames of different sizes. Node has about 1 MB of stack, and a worker in Chromium half that.
for (const compiler of ["--liftoff-only", "--no-liftoff"]) {
  test(`every way to nest without end is an error on 480 KB of JavaScript's stack, with ${compiler}`, () => {
    fs.copyFileSync("examples/arena/affixes.csv", "tests/runtime/affixes.csv");
    const words = [compiler, "--stack-size=480", "play.js", "tests/runtime/nesting.lua", "--ticks", "0", "--checksum"];
    assert.match(outputOf("node", ...words), /^[0-9a-f]{16}$/m);
  });
}

test("a world that is called with JavaScript's stack all but gone refuses to go on from half a change", () => {
  const { world } = openScene();
  world.runText(`function deeper() return ("x"):gsub(".", deeper) end`);
  const other = openScene();
  let crash;
  const descend = () => {
    try {
      descend();
    } catch (error) {
      if (crash) throw error;
      try {
        world.runText("pcall(deeper)");
      } catch (failure) {
        if (failure.code === "state") crash = failure;
        throw failure;
      }
    }
  };
  assert.throws(descend);
  assert.ok(crash.cause instanceof RangeError);
  assertError(() => world.tick(), "state", /has crashed/);
  world.dispose();
  assert.equal(other.hero.damage(1).value, 1);
});

test("a script that fills the memory is an error, and the world goes on", () => {
  const { world, hero } = openScene({ limits: { memory: 4 << 20 } });
  assertError(
    () => world.runText(`local all = {} while true do all[#all + 1] = ("x"):rep(1000) .. #all end`),
    "limit",
    /memory/,
  );
  assert.equal(hero.damage(1).value, 1);
});

test("a world that is not disposed of is collected, even with its snapshot in a callback", () => {
  fs.writeFileSync(
    "forget.js",
    `import { openScene } from "./harness.js";
    const forgotten = (({ world, hero }) => {
      const snapshot = world.takeSnapshot();
      world.addHostFunction("then", () => snapshot.now + hero.number);
      return new WeakRef(world);
    })(openScene());
    for (let round = 0; round < 20 && forgotten.deref(); round++) await new Promise((next) => setTimeout(() => next(gc())));
    console.log(forgotten.deref());`,
  );
  assert.equal(outputOf("node", "--expose-gc", "forget.js"), "undefined\n");
});

test("calls, callbacks, saves and snapshots leave the module's memory as large as it was", (context) => {
  const instances = [];
  const { Instance } = WebAssembly;
  context.mock.method(WebAssembly, "Instance", function (module, imports) {
    instances.push(new Instance(module, imports));
    return instances.at(-1);
  });
  const long = "x".repeat(50000);
  const { world, hero } = openScene({ loadFile: () => `-- ${long}`, print() {} });
  world.addHostFunction("long", () => long);
  world.runText(
    `require "module"; rpg.rule("asking", { loop = true, run = function() rpg.host.long() rpg.wait(0.1) end })`,
  );
  const start = world.takeSnapshot();
  const sizeAfter = (rounds) => {
    for (let round = 0; round < rounds; round++) {
      world.tick();
      world.reload("module");
      const snapshot = world.takeSnapshot();
      world.export([hero]);
      snapshot.getValues(1);
      assert.throws(() => hero.emit("shout", { word: long, wrong: {} }));
      assert.throws(() => hero.eval(long));
      world.restore(start);
      snapshot.dispose();
    }
    return instances[0].exports.memory.buffer.byteLength;
  };
  assert.equal(sizeAfter(50), sizeAfter(400));
});
