// Host functions, notices, displays and inputs; and that no exception of a callback unwinds the engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertError, assertRefused, openScene } from "./harness.js";

test("a host function takes and gives plain values, and may read the world", () => {
  const { world, hero, orc, printed } = openScene();
  let given;
  world.addHostFunction("echo", (...values) => (given = values));
  world.addHostFunction("life", (entity) => entity.get("hp"));
  world.addHostFunction("nothing", () => {});
  world.runText(`
    local a, b, c, d, e = rpg.host.echo(1.5, "é", false, nil, rpg.find("orc"))
    print(a, b, c, d, e.name, rpg.host.life(e), select("#", rpg.host.nothing()))`);
  assert.deepEqual(given, [1.5, "é", false, undefined, orc]);
  assert.deepEqual(printed, ["1.5\té\tfalse\tnil\torc\t100\t0"]);
  assertError(() => world.addHostFunction("echo", () => 1), "duplicate", /echo/);
  assert.equal(hero.isAlive, true);
});

test("a host function's fault is an error in the script, and the world goes on", () => {
  const faults = [
    [() => assert.fail("no sky"), /AssertionError.*no sky/],
    [() => Promise.resolve(1), /not an instance of Promise/],
    [() => NaN, /not NaN/],
    [() => Array(17).fill(1), /more than 16 results/],
    [({ hero }) => hero.damage(1), /RpgError/],
    [({ world }) => world.tick(), /RpgError/],
    [({ world }) => world.dispose(), /RpgError/],
    [() => openScene().hero, /belongs to another world/],
    [
      () =>
        (function deeper() {
          deeper();
        })(),
      /RangeError/,
    ],
    [
      () => {
        throw Object.create(null);
      },
      /must be an Error/,
    ],
  ];
  for (const [fault, message] of faults) {
    const scene = openScene();
    const { world, hero } = scene;
    world.addHostFunction("ask", () => fault(scene));
    assertError(() => world.runText("rpg.host.ask()"), "script", message);
    world.runText(`assert(not pcall(rpg.host.ask)); rpg.rule("asking", { run = function() rpg.host.ask() end })`);
    hero.apply("burning");
    world.tick(10);
    assert.match(world.listReports()[0].message, message);
    assert.equal(hero.get("hp"), 95);
  }
});

test("what print, log or the listener throws comes out once the tick is whole", () => {
  const play = (options, listener) => {
    const { world, hero } = openScene(options);
    world.subscribe("event", "shout");
    world.setListener(listener);
    world.runText(`
      rpg.rule("noisy", { each = true, run = function(e)
        print("hello"); e:emit("shout"); e.gold = 5; error("boom")
      end })`);
    const thrown = [1, 2].flatMap(() => {
      try {
        world.tick();
        return [];
      } catch (exception) {
        return exception;
      }
    });
    return { thrown, gold: hero.get("gold"), now: world.now, checksum: world.checksum() };
  };
  const exception = new Error("the game's own");
  const fail = () => {
    throw exception;
  };
  const expected = { thrown: [exception], gold: 5, now: 2, checksum: play().checksum };
  assert.deepEqual(play({ print: fail }), expected);
  assert.deepEqual(play({ log: fail }), expected);
  assert.deepEqual(play({}, fail), expected);
});

test("what the loader throws comes out of the call that wanted the file", () => {
  const { world } = openScene({ loadFile: (path) => (path === "late.lua" ? Promise.resolve("") : JSON.parse(path)) });
  assert.throws(() => world.runText(`require "missing"`), SyntaxError);
  assertError(() => world.runFile("late.lua"), "argument", /late\.lua must be a string or bytes/);
  world.tick();
  assert.equal(world.now, 1);
});

test("print may not call the world", () => {
  const { world } = openScene({ print: () => world.spawn("intruder") });
  assertError(() => world.runText("print()"), "state", /print may not call the world/);
  assert.equal(world.findEntity("intruder"), undefined);
});

test("notices tell of events", () => {
  const { world, hero, orc } = openScene();
  for (const name of ["took_damage", "shout", "lost_buff"]) world.subscribe("event", name);
  hero.damage(7, { type: "fire", source: orc, tags: ["spell"] });
  orc.emit("shout", { word: "grr", loud: true, times: 2, at: hero });
  const buff = orc.apply("enraged").value;
  buff.remove();

  const [hit, shout, lost, ...others] = world.poll();
  const { event, key, ...common } = hit;
  assert.deepEqual(common, {
    ...{ kind: "event", name: "took_damage", tick: 0, resimulating: false },
    ...{ entity: hero, userId: 7n, position: { x: 0, y: 0, z: 0 } },
  });
  assert.deepEqual(event, {
    ...{ shape: "hit", source: orc, target: hero, tags: ["spell"], fields: {} },
    ...{ amount: 7, excess: 0, absorbed: 0, type: "fire", parts: { fire: 7 } },
  });
  assert.notEqual(key, shout.key);
  assert.deepEqual(shout.event.fields, { word: "grr", loud: true, times: 2, at: hero });
  assert.deepEqual([lost.event.name, lost.event.reason, lost.event.buff === buff], ["enraged", "removed", true]);
  assert.deepEqual([others, world.poll(), world.droppedNotices], [[], [], 0]);
  assert.equal(world.unsubscribe("event", "shout").ok, true);
  assertRefused(world.unsubscribe("event", "shout"), "gone");
});

test("a listener hears of values, and may read the world", () => {
  const { world, hero } = openScene();
  const heard = [];
  world.subscribe("value", "hp");
  world.setListener(({ entity, oldValue, newValue }) => heard.push([entity.name, oldValue, newValue]));
  world.tick();
  hero.damage(1);
  world.tick();
  world.setListener(undefined);
  hero.damage(1);
  world.tick();
  assert.deepEqual(heard, [
    ["world", undefined, 100],
    ["hero", undefined, 100],
    ["orc", undefined, 100],
    ["hero", 100, 99],
  ]);
  assert.equal(world.poll()[0].newValue, 98);
});

test("displays are listed for their audience, and noticed", () => {
  const { world, hero, orc } = openScene();
  world.subscribe("display", "bar");
  world.runText(`rpg.display({ kind = "bar", of = rpg.find("hero"), audience = "owner", text = "HP {hp}",
    values = { share = "hp / max_hp", low = "hp < 50" } })`);
  hero.damage(75);
  world.tick();
  const [display] = world.listDisplays(hero);
  assert.deepEqual(world.listDisplays(orc), []);
  assert.deepEqual(
    [display.kind, display.text, display.isVisible, display.describe()],
    ["bar", "HP 25", true, "HP 25"],
  );
  assert.deepEqual(display.inspect().values, { share: 0.25, low: true });
  const notice = world.poll().at(-1);
  assert.equal(notice.display, display);
  assert.deepEqual(notice.shown, display.inspect());
  display.remove();
  world.tick();
  assert.equal(world.poll()[0].shown.valid, false);
});

test("inputs of each kind are applied at their ticks", () => {
  const { world, hero, orc, printed } = openScene();
  const elsewhere = openScene().world;
  world.addInput({ entity: hero, name: "shout", fields: { word: "hey", loud: false, times: 3, at: orc } });
  world.addInput({ kind: "assignment", tick: 3, entity: orc.number, name: "gold", value: 9 });
  world.addInput({ kind: "assignment", tick: 3, player: 1, entity: orc, name: "gold", value: 666 });
  world.addInput({ kind: "import", exported: elsewhere.export([elsewhere.spawn("guest")]) });
  world.removeInputs(3, 1);
  world.tick(2);
  assert.deepEqual([orc.get("gold"), world.findEntity("guest").isAlive], [0, true]);
  world.tick(10);
  assert.deepEqual([orc.get("gold"), printed], [9, ["hero\they\tfalse\t3\torc"]]);
  assert.equal(world.applyInput({ kind: "code", code: "rpg.world.gold = 4" }).ok, true);
  assert.equal(world.worldEntity.get("gold"), 4);
  assertError(() => world.addInput({ name: "whisper" }), "unknown", /whisper/);
});
