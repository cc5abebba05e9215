// Entities, values, combat, buffs, items and abilities.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertError, assertRefused, openScene } from "./harness.js";

test("an entity is spawned with its options, and found as the same object", () => {
  const { world, hero, orc } = openScene();
  const userId = 2n ** 64n - 1n;
  const troll = world.spawn("Tröll 🧌", {
    tags: ["monster.large"],
    values: { attack: 12.5, stunned: true, x: 1, y: -2 },
    traits: ["fireproof"],
    buffs: ["enraged"],
    items: [{ base: "axe" }],
    hostOwned: true,
    userId,
  });
  assert.deepEqual([troll.name, troll.number, troll.userId, troll.inspect().hostOwned], ["Tröll 🧌", 3, userId, true]);
  assert.deepEqual(troll.listTags().sort(), ["monster", "monster.large"]);
  assert.deepEqual([troll.get("attack"), troll.getFlag("stunned"), troll.has("fireproof")], [48.75, true, true]);
  assert.deepEqual(troll.position, { x: 1, y: -2, z: 0 });

  for (const found of [world.findEntity("Tröll 🧌"), world.entityByNumber(3), world.entityByUserId(userId)]) {
    assert.equal(found, troll);
  }
  assert.equal(world.findEntity("nobody"), undefined);
  assert.equal(world.worldEntity.number, 0);
  assert.deepEqual(world.listEntities(), [hero, orc, troll]);
  assert.deepEqual(world.listEntities("monster"), [troll]);
  assert.deepEqual(world.near({ x: 3, y: 0 }, 2.9), [orc, troll]);
  assert.deepEqual(world.near(hero.position, 10, undefined, hero), [troll, orc]);
});

test("tags are added and removed", () => {
  const { orc } = openScene();
  orc.addTag("boss.final");
  assert.equal(orc.is("boss"), true);
  orc.removeTag("boss");
  assert.equal(orc.is("boss.final"), false);
});

test("a despawned entity refuses changes, and its handle never means another", () => {
  const { world, orc } = openScene();
  assert.deepEqual(orc.despawn(), { ok: true, value: undefined });
  world.tick(2);
  assert.notEqual(world.spawn("heir"), orc);
  assert.deepEqual([orc.isValid, orc.isAlive], [false, false]);
  assertRefused(orc.apply("burning"), "gone");
  assertError(() => orc.get("hp"), "stale", /./);
});

test("values are read, assigned, modified and explained", () => {
  const { hero } = openScene();
  hero.setBase("attack", 100);
  const charm = hero.modify(
    [
      { stat: "attack", operation: "inc", value: 0.05 },
      { stat: "attack", operation: "add", formula: "0.1 * hp", only: ["spell"] },
    ],
    "charm",
  ).value;
  assert.deepEqual([hero.get("attack"), hero.getBase("attack"), hero.getMax("mana")], [105, 100, 50]);
  assert.equal(hero.get("attack", { tags: ["spell"] }), 115.5);
  assert.equal(hero.eval("attack / 2"), 52.5);
  assert.match(hero.explain("attack"), /\+5% +charm/);
  assert.equal(charm.remove().ok, true);
  assertRefused(charm.remove(), "gone");
  assert.equal(hero.get("attack"), 100);
});

test("numbers come back as they went in, to the millionth", () => {
  const { hero } = openScene();
  for (const gold of [0, 0.1, -0.000001, 4294.967296, -4294.967297, 9007199254.740992, 123456789012.5, -9e12]) {
    hero.set("gold", gold);
    assert.equal(hero.get("gold"), gold);
  }
  hero.set("gold", 0.1 + 0.2);
  assert.equal(hero.get("gold"), 0.3);
});

test("many entities are read and moved at once", () => {
  const { world, hero, orc } = openScene();
  const ghost = world.spawn("ghost");
  const all = [hero, ghost, orc];
  ghost.despawn();
  world.tick(2);
  orc.set("hp", 40);
  assert.deepEqual(world.getMany(all, "hp"), Float64Array.of(100, NaN, 40));
  world.setPositions(all, Float32Array.of(1, 2, 3, 0, 0, 0, 4.5, 5, 6));
  const positions = new Float32Array(9);
  assert.equal(world.getPositions(all, positions), positions);
  assert.deepEqual(positions, Float32Array.of(1, 2, 3, NaN, NaN, NaN, 4.5, 5, 6));
  world.setPositions(all, positions);
  hero.position = { x: 7, y: 8 };
  assert.deepEqual(hero.position, { x: 7, y: 8, z: 0 });
  assert.throws(() => (hero.position.x = 0), TypeError);
  assertError(() => world.setPositions([hero], [NaN, 0, 0]), "argument", /range/);
  assertError(() => world.getMany(all, "hp", new Float64Array(2)), "argument", /at least 3 numbers/);
});

test("damage, healing, death and revival", () => {
  const { hero, orc } = openScene();
  assert.deepEqual(orc.damage(10, { source: hero, parts: { fire: 20 } }), { ok: true, value: 30 });
  assert.deepEqual(orc.heal(50), { ok: true, value: 30 });
  assertRefused(orc.revive(), "alive");
  assert.equal(orc.damage(500).value, 100);
  assert.deepEqual([orc.isAlive, orc.isValid], [false, true]);
  assertRefused(orc.heal(1), "dead");
  orc.revive(5);
  assert.equal(orc.get("hp"), 5);
});

test("a buff runs, and can be read and changed", () => {
  const { world, hero, orc } = openScene();
  const buff = orc.apply("burning", { source: hero, stacks: 2, params: { heat: 4 } }).value;
  world.tick(10);
  assert.equal(orc.get("hp"), 92);
  const { tags, ...info } = buff.inspect();
  assert.deepEqual(tags.sort(), ["debuff", "debuff.fire"]);
  assert.deepEqual(info, {
    ...{ name: "burning", owner: orc, source: hero, valid: true, active: true, paused: false, stacks: 2 },
    ...{ remaining: 2, period: 1, shield: undefined, params: { heat: 4 } },
  });
  assert.equal(orc.findBuff("burning"), buff);
  assert.deepEqual([orc.listBuffs(), orc.listBuffs("blessing")], [[buff], []]);

  buff.addStacks(1);
  buff.setParams({ heat: 1 });
  buff.setRemaining(undefined);
  assert.deepEqual([orc.stacks("burning"), buff.remaining, buff.describe()], [3, undefined, "1 a second"]);
  buff.setPaused(true);
  world.tick(20);
  assert.equal(orc.get("hp"), 92);
  assert.equal(orc.dispel("debuff").value, 1);
  assertRefused(buff.addStacks(1), "gone");
  orc.apply("enraged");
  assert.deepEqual([orc.removeBuff("enraged").value, orc.has("enraged")], [1, false]);
});

test("traits are granted and revoked", () => {
  const { hero } = openScene();
  const grant = hero.grant("fireproof").value;
  assertRefused(hero.apply("burning"), "immune");
  grant.remove();
  assert.equal(hero.apply("burning").ok, true);
  hero.grant("mighty", { might: 5 });
  assert.equal(hero.get("attack"), 15);
  assert.deepEqual([hero.revoke("mighty").value, hero.get("attack")], [true, 10]);
});

test("items are plain data", () => {
  const { world, hero } = openScene();
  const rolled = JSON.parse(JSON.stringify(world.rollItem("axe", 3, 1)));
  const { edge } = rolled.affixes[0].params;
  assert.deepEqual(rolled, { base: "axe", level: 3, affixes: [{ name: "Keen", params: { edge } }] });
  assert.deepEqual(world.describeItem(rolled), ["Axe", `+${edge} attack`]);
  assert.deepEqual(hero.equip(rolled), { ok: true, value: undefined });
  assert.deepEqual([hero.get("attack"), hero.listSlots(), hero.getItem("hand")], [30 + edge, ["hand"], rolled]);

  const made = world.makeItem({ base: "axe", affixes: [{ name: "Keen" }] });
  assert.ok(made.affixes[0].params.edge >= 1);
  assert.equal(made.level, 1);
  assert.deepEqual(hero.equip(made).value, rolled);
  assert.deepEqual(hero.unequip("hand").value, made);
  assert.equal(hero.getItem("hand"), undefined);
});

test("abilities are cast, refused and listed", () => {
  const { world, hero, orc } = openScene();
  assertRefused(hero.canUseAbility("fireball", { x: 11, y: 0 }), "range");
  hero.setBase("stunned", true);
  assert.deepEqual(hero.useAbility("fireball", orc), { ok: false, refusal: "blocked", blocker: "stunned" });
  hero.setBase("stunned", false);

  assert.equal(hero.useAbility("fireball", orc).ok, true);
  assert.equal(hero.inspectAbility("fireball").target, orc);
  world.tick(20);
  assert.deepEqual([orc.get("hp"), hero.get("mana")], [70, 30]);
  const [{ name, readiness, readyIn, charges }, ...others] = hero.listAbilities();
  assert.deepEqual([name, readiness, readyIn, charges, others], ["fireball", "cooldown", 3, 0, []]);
  hero.resetCooldown("fireball");
  hero.useAbility("fireball", orc);
  assert.equal(hero.interrupt().ok, true);
  assertRefused(hero.interrupt(), "idle");

  assertRefused(hero.useAbility("blink", { x: 8, y: 0 }), "unlearned");
  hero.learnAbility("blink");
  hero.useAbility("blink", { x: 8, y: 0, texture: "a sprite's other members do no harm" });
  assert.equal(hero.position.x, 8);
});

test("a wrong argument is an error that names it, and changes nothing", () => {
  const { world, hero } = openScene();
  const stranger = openScene().hero;
  const before = world.checksum();
  const mistakes = [
    [() => hero.set("gold", "5"), /value must be a number .*, not "5"/],
    [() => hero.set("gold", NaN), /not NaN/],
    [() => hero.set("gold", 1e13), /from -9e12 to 9e12/],
    [() => hero.set("gold"), /./],
    [() => hero.get(5), /name must be a string, not 5/],
    [() => hero.get(), /./],
    [() => hero.damage(), /amount must be a number/],
    [() => hero.damage(1, "fire"), /options must be a plain object/],
    [() => hero.damage(1, { tags: "spell" }), /tags must be an array/],
    [() => hero.damage(1, { source: stranger }), /source belongs to another world/],
    [() => hero.damage(1, { source: { index: hero.index, generation: hero.generation } }), /must be an Entity/],
    [() => hero.apply("burning", { stack: 2 }), /unknown option 'stack'; there are: source, stacks/],
    [() => hero.apply("burning", { stacks: 1.5 }), /stacks must be a whole number/],
    [() => hero.apply("burning", { params: new Map([["heat", 1]]) }), /params must be a plain object/],
    [() => hero.modify([{ stat: "attack", operation: "times", value: 2 }]), /one of base, add, inc, .*, set, not/],
    [() => hero.modify([{ stat: "attack", operation: "add" }, 5]), /each of modifiers must be/],
    [() => hero.useAbility("fireball", { x: 1 }), /must be \{x, y\}/],
    [() => hero.emit("shout", { word: {} }), /word must be a number, a boolean, a string or an entity/],
    [() => world.spawn("a\0b"), /without a zero character/],
    [() => world.spawn("twin", { userId: -1 }), /userId must be/],
    [() => world.spawn("twin", { userId: 2 ** 60 }), /userId must be/],
    [() => world.near({ x: 0, y: 0 }), /./],
    [() => world.tick(0.5), /count must be a whole number/],
    [() => world.advance(-1), /./],
    [() => world.load(undefined), /text must be a string/],
    [() => world.restore({}), /must be a Snapshot/],
  ];
  for (const [action, message] of mistakes) assertError(action, "argument", message);
  assertError(() => hero.get("atack"), "unknown", /did you mean 'attack'/);
  assertError(() => hero.eval("1 +"), "formula", /./);
  assert.equal(world.checksum(), before);
});
