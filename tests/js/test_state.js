// Snapshots, saves and exports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertError, engine, openScene } from "./harness.js";

test("a restore goes back, and the inputs since are applied again until they are forgotten", () => {
  const { world, hero, orc } = openScene();
  hero.apply("burning");
  const snapshot = world.takeSnapshot(false);
  world.addInput({ kind: "assignment", tick: 5, entity: hero, name: "gold", value: 3 });
  world.tick(20);
  const checksum = world.checksum();
  orc.despawn();
  const imp = world.spawn("imp", { userId: 9 });

  assert.deepEqual(world.restore(snapshot), {
    went: [{ entity: imp, number: 3, userId: 9n }],
    cameBack: [{ entity: orc, number: 2, userId: 0n }],
  });
  assert.deepEqual([world.now, world.isResimulating, hero.get("hp"), orc.isValid], [0, true, 100, true]);
  world.tick(20);
  assert.equal(world.checksum(), checksum);
  world.forgetInputs(20);
  world.restore(snapshot);
  world.tick(20);
  assert.equal(hero.get("gold"), 0);
});

test("a word that was first used after a snapshot can be used again after the restore", () => {
  const { world, hero } = openScene();
  const snapshot = world.takeSnapshot();
  hero.addTag("first");
  assert.deepEqual(hero.listTags().sort(), ["first", "player"]);
  world.restore(snapshot);
  hero.addTag("second");
  assert.deepEqual([hero.is("first"), hero.listTags().sort()], [false, ["player", "second"]]);
});

test("a snapshot is read as it was, until it is disposed of", () => {
  const { world, hero, orc } = openScene();
  world.tick(2);
  const snapshot = world.takeSnapshot();
  hero.damage(10);
  const { hp, alive, attack } = snapshot.getValues(hero.number);
  assert.deepEqual([snapshot.now, hp, alive, attack], [2, 100, true, 10]);
  assert.deepEqual(
    snapshot.listEntities().map((key) => key.entity),
    [hero, orc],
  );
  assertError(() => snapshot.getValues(9), "stale", /the snapshot has no entity 9/);
  assertError(() => openScene().world.restore(snapshot), "argument", /another world/);
  snapshot.dispose();
  snapshot.dispose();
  assertError(() => world.restore(snapshot), "argument", /disposed of/);
});

test("a save goes on in another world, with its waiting rule", () => {
  const { world, hero } = openScene();
  hero.apply("burning");
  hero.emit("shout", { word: "später" });
  world.tick(5);
  const loaded = openScene();
  loaded.world.load(world.save());
  assert.equal(loaded.world.checksum(), world.checksum());
  assert.equal(loaded.hero.isValid, false);
  loaded.world.tick(10);
  assert.equal(loaded.world.entityByUserId(7).get("hp"), 95);
  assert.deepEqual(loaded.printed, ["hero\tspäter\tnil\tnil\tnil"]);
});

test("a save that does not fit changes nothing, and options make it fit", () => {
  const [old, patched] = ["poison", "venom"].map((buff) => {
    const world = engine.createWorld();
    world.runText(`rpg.buff("${buff}", {})`);
    world.spawn("hero", { buffs: [buff] });
    return world;
  });
  const before = patched.checksum();
  assertError(() => patched.load(old.save()), "unknown", /poison/);
  assertError(() => patched.load(old.save().slice(0, -9)), "file", /./);
  assert.equal(patched.checksum(), before);
  patched.load(old.save(), { rename: { poison: "venom" } });
  assert.equal(patched.findEntity("hero").has("venom"), true);
  patched.load(old.save(), { drop: ["poison"] });
  assert.deepEqual(patched.findEntity("hero").listBuffs(), []);
});

test("a character moves to another world", () => {
  const { world, orc } = openScene();
  orc.equip({ base: "axe" });
  world.runText(`
    rpg.event("call")
    rpg.rule("answer", { on = "call", run = function() end })
    rpg.world:emit("call", { who = rpg.find("orc") })
  `);
  assert.deepEqual(world.exportAndDespawn([orc]), { ok: false, refusal: "busy" });
  world.tick();
  orc.apply("enraged");
  const [arrived] = openScene().world.import(world.exportAndDespawn([orc]).value, { elapsed: 0.5 });
  assert.deepEqual([arrived.name, arrived.get("attack"), arrived.findBuff("enraged").remaining], ["orc", 45, 1.5]);
  assert.deepEqual([orc.isValid, arrived.isValid], [false, true]);
});
