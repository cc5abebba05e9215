// Making worlds, and giving them scripts, sheets and time.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { assertError, engine, openScene, outputOf } from "./harness.js";

test("modules and sheets come from `files`, then from the loader, then from the standard library", () => {
  const printed = [];
  const world = engine.createWorld({
    files: { "game/first.lua": "return 'text'", "game/rows.csv": new TextEncoder().encode("name\nbytes\n").buffer },
    loadFile: (path) => (["game/first.lua", "game/second.lua"].includes(path) ? "return 'loader'" : null),
    print: (line) => printed.push(line),
  });
  world.addFolder("game");
  world.setArguments(["main", "one"]);
  world.runText(
    `print(require "first", require "second", rpg.read_table("rows.csv")[1].name, type(require "rpg.procs"), ...)`,
  );
  assert.deepEqual(printed, ["text\tloader\tbytes\ttable\tone"]);
  assertError(() => world.runText(`require "third"`), "script", /third/);
  assertError(() => world.runFile("constructor"), "file", /no such file/);
});

test("a script's error is thrown with its place, and a rule's is reported", () => {
  const { world, logged } = openScene();
  assertError(() => world.runText("\nlocal = 1", "broken.lua"), "script", /^broken\.lua:2:/);
  world.runText(`rpg.rule("faulty", { run = function() error("boom") end })`);
  world.tick();
  const [{ code, message, count }] = world.listReports();
  assert.deepEqual([code, count, logged], ["script", 1, [`error: ${message}`]]);
  assert.match(message, /boom/);
  world.clearReports();
  assert.deepEqual(world.listReports(), []);
});

test("a module is reloaded from `files` as it is now", () => {
  const files = { "gear.lua": `rpg.stat("armor", { base = 1 })` };
  const world = engine.createWorld({ files });
  world.runText(`require "gear"`);
  const hero = world.spawn("hero");
  files["gear.lua"] = `rpg.stat("armor", { base = 2 })`;
  world.reload("gear");
  files["gear.lua"] = "oops";
  assertError(() => world.reload("gear"), "script", /gear\.lua:1/);
  assert.equal(hero.get("armor"), 2);
});

test("real time becomes ticks, and a main script waits for them", () => {
  const { world } = openScene();
  world.runText(`rpg.tick(3); rpg.metric("laps", 1.5); rpg.stop("done")`);
  assert.deepEqual(world.advance(0.25), { ticks: 2, fraction: 0.5, dropped: 0 });
  assert.deepEqual([world.now, world.time, world.wantsTick, world.outcome], [2, 0.2, true, undefined]);
  world.setCatchUp(1);
  assert.equal(world.advance(3).dropped, 2);
  assert.deepEqual([world.now, world.isStopped, world.outcome, world.metrics()], [3, true, "done", { laps: 1.5 }]);
});

test("translations come from a sheet", () => {
  const { world } = openScene();
  world.loadStrings("strings.csv", "key,de\nAttack,Angriff\nAxe,Axt\n");
  assert.deepEqual([world.label("value", "attack", "de"), world.label("value", "attack")], ["Angriff", "Attack"]);
  assert.deepEqual(world.describeItem({ base: "axe" }, "de-AT"), ["Axt"]);
  assert.deepEqual(world.listDefinitions("ability"), ["fireball", "blink"]);
});

test("a sheet in another encoding reads as it does in C", () => {
  const cells = {
    "utf-8": ["e282ac", "€"],
    "windows-1252": ["80e9", "€é"],
    "windows-1251": ["ccb8f7", "Мёч"],
    shift_jis: ["8c957e8740", "剣~①"],
    gbk: ["bda38140", "剑丂"],
    "euc-kr": ["b0cb", "검"],
    big5: ["bc43", "劍"],
    "iso-8859-2": ["b3", "ł"],
  };
  fs.writeFileSync("sheet.lua", `print(rpg.read_table("sheet.csv", { encoding = arg[1] })[1].name)`);
  for (const [encoding, [bytes, text]] of Object.entries(cells)) {
    fs.writeFileSync("sheet.csv", Buffer.concat([Buffer.from("name\r\n"), Buffer.from(bytes, "hex")]));
    assert.equal(outputOf("./rpgrun", "sheet.lua", encoding), `${text}\n`);
    assert.equal(outputOf("node", "play.js", "sheet.lua", encoding), `${text}\n`);
  }
});

test("a sheet with a byte-order mark is read, and a malformed one is refused at its row", () => {
  const read = (contents, encoding = "nil") => {
    const world = engine.createWorld({ files: { "sheet.csv": contents } });
    world.runText(`rpg.stop(rpg.read_table("sheet.csv", { encoding = ${encoding} })[1].name)`);
    return world.outcome;
  };
  assert.equal(read(Buffer.from("\ufeffname\n剣🗡", "utf16le")), "剣🗡");
  assert.equal(read("\ufeffname\né"), "é");
  assertError(() => read(Buffer.from("name\nok\ncaf\xe9\n", "latin1")), "script", /sheet\.csv:3:.*after 'caf'/);
  assertError(() => read(Buffer.from("name\n\x81", "latin1"), '"cp1252"'), "script", /sheet\.csv:2:.* not cp1252/);
  assertError(() => read("name\n", '"klingon"'), "script", /unknown encoding 'klingon'/);
});

test("wrong options make no world", () => {
  assertError(() => engine.createWorld({ tickrate: 30 }), "argument", /unknown option 'tickrate'/);
  assertError(() => engine.createWorld({ tickRate: 0 }), "argument", /tick_rate must be above 0/);
  assertError(() => engine.createWorld({ limits: { memory: 1 } }), "argument", /memory must be from 1 MiB/);
  assertError(() => engine.createWorld({ print: "console" }), "argument", /print must be a function/);
  assertError(() => engine.createWorld({ files: new Map() }), "argument", /files must be a plain object/);
});

test("a world that has been disposed of throws, and others go on", () => {
  const { world, hero } = openScene();
  const other = openScene();
  const snapshot = world.takeSnapshot();
  world.dispose();
  world.dispose();
  for (const use of [() => world.tick(), () => hero.get("hp"), () => snapshot.listEntities(), () => world.save()]) {
    assertError(use, "state", /disposed of/);
  }
  snapshot.dispose();
  assert.equal(other.hero.get("hp"), 100);
});

test("a question gives what Lua returns, and may change nothing", () => {
  const { world, hero, orc } = openScene();
  world.runText(`rpg.item("club", { slot = "club hand", modifiers = { { "max_hp", add = 5 } } })`);
  const checksum = world.checksum();
  const before = hero.get("max_hp");
  assert.deepEqual(world.ask("local e, item = ...; return e:what_if({ equip = item }).max_hp", hero, "club"), {
    before,
    after: before + 5,
  });
  assert.deepEqual(world.ask("return { 1 / 3, 0, false, 'é', { ..., 1e30 } }", orc), [
    1 / 3,
    0,
    false,
    "é",
    [orc, 1e30],
  ]);
  assert.deepEqual(world.ask("return { [...] = 1, [true] = 2 }", orc).get(orc), 1);
  assert.deepEqual(Object.keys(world.ask("return { __proto__ = { 1 }, [5] = 1 }")), ["5", "__proto__"]);
  assert.deepEqual([world.ask("return {}"), world.ask("return 7"), world.ask("")], [undefined, 7, undefined]);
  assertError(() => world.ask("(...):take_damage(1)", hero), "script", /cannot be changed/);
  assertError(() => world.ask("return ...", {}), "argument", /a number, a boolean/);
  assert.equal(world.checksum(), checksum);
});
