// The workbench, as a designer uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./designer.js";
import { HOSTILE_NAME, becomes, rpgrun } from "./harness.js";

test("a drag and a slider preview live, and are one undo step each", async (context) => {
  const { page, value, button, field, dragHero } = await open(context);
  await dragHero();
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await becomes(value("x"), "0");
  await dragHero();
  await page.mouse.up();
  const dropped = await value("x")();
  await page.keyboard.press("Control+z");
  await becomes(value("x"), "0");
  assert.ok(await button("Undo").isDisabled());
  await page.keyboard.press("Control+Shift+z");
  await becomes(value("x"), dropped);
  await page.keyboard.press("Control+z");
  await becomes(value("x"), "0");
  await page.keyboard.press("Control+y");
  await becomes(value("x"), dropped);

  const { x, y, width, height } = await field("max_hp slider").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 4, y + height / 2);
  await becomes(value("hp"), (hp) => hp < 60);
  await page.mouse.move(x + width, y + height / 2);
  await becomes(value("max_hp"), "200");
  await page.mouse.up();
  assert.equal(await value("hp")(), "100", "the way there leaves no trace");
  await button("Undo").click();
  await becomes(value("max_hp"), "100");
  assert.equal(await value("x")(), dropped);
});

test("the map pans, zooms about the pointer, and follows what moves", async (context) => {
  const { page, text, button, set, select, placeOnMap } = await open(context);
  const [hero, rival] = [await placeOnMap(0), await placeOnMap(6)];
  const picks = async (x, y, name) => {
    await select("world");
    await page.mouse.click(x, y);
    await becomes(text("#inspector h2"), name);
  };
  await page.mouse.move(hero.x, hero.y + 100);
  await page.mouse.down();
  await page.mouse.move(hero.x + 40, hero.y + 50);
  await page.mouse.up();
  await picks(hero.x + 40, hero.y - 50, "hero");
  await page.mouse.wheel(0, 500 * Math.LN2);
  await picks((hero.x + rival.x) / 2 + 40, hero.y - 50, HOSTILE_NAME);
  assert.ok(await button("Undo").isDisabled(), "looking is no edit");
  await button("Fit").click();
  await set("x", 3);
  await becomes(() => button("Undo").isDisabled(), false);
  await picks((hero.x + rival.x) / 2, hero.y, HOSTILE_NAME);
});

test("every kind of edit shows, and is undone", async (context) => {
  const { page, text, value, button, set, select, apply, rollAndEquip } = await open(context);
  await set("attack", 12);
  await apply("enraged");
  await becomes(text("#buffs .effects"), /enraged\s+5\.0 s/);
  await rollAndEquip();
  await becomes(text("#equipment .worn"), /sword[^]*\+\d luck/);
  await becomes(value("attack"), "30");
  await page.locator('[data-name="attack"] summary').click();
  await becomes(text('[data-name="attack"] pre'), /base\s+12[^]*sword[^]*enraged/);
  await page.getByLabel("Remove enraged").click();
  await page.getByLabel("Unequip sword").click();
  await becomes(value("attack"), "12");
  await set("gold", 1e15);
  await becomes(text(".notice"), /out of range/);
  await set("gold", 7);
  await page.fill("[name=name]", "Grey's \\ 狼");
  await page.selectOption("[name=archetype]", "wolf");
  await button("Spawn").click();
  await select("Grey's \\ 狼");
  await becomes(value("hp"), "40");
  await button("Despawn").click();
  await becomes(text("#entities h2"), "Entities 2");
  await select("hero");
  for (const attack of ["12", "12", "12", "20", "30", "18", "12", "10"]) {
    await button("Undo").click();
    await becomes(value("attack"), attack);
  }
  await becomes(() => button("Undo").isDisabled(), true);
});

test("abilities are listed, tuned, learned and used", async (context) => {
  const { page, text, value, button, set, select } = await open(context, "mages.lua");
  const row = (name) => `.ability[data-name="${name}"] > summary`;
  const submit = async (action, ability, field, number) => {
    const form = page.locator("#abilities form", { has: page.locator(`button:text-is("${action}")`) });
    await form.locator("select").selectOption(ability);
    await form.locator(`[name=${field}]`).fill(number);
    await button(action).click();
  };
  await becomes(text(row("ice bolt")), /2 of 2 · ready\s+3 s/);
  await becomes(text(row("cantrip 50")), /cooldown\s+0\.8 \/ 0\.75 s/);
  await becomes(text("#abilities p"), "and 12 more");
  await page.locator(row("ice bolt")).click();
  await becomes(value("ice_bolt_cooldown"), "3");
  await set("ice_bolt_mana_cost", 60);
  await becomes(value("ice_bolt_mana_cost"), "60");
  await submit("Use", "ice bolt", "target", "2");
  await becomes(text(row("ice bolt")), /1 of 2 · cost\s+3\.0 \/ 3 s/);
  await submit("Use", "ward", "target", "");
  await becomes(text(row("ward")), /\son$/);
  await submit("Use", "meteor", "target", "");
  await becomes(text(".notice"), /refused: unlearned/);
  await submit("Learn", "meteor", "level", "3");
  await becomes(text(row("meteor")), /level 3 · ready/);
  await button("Use").click();
  await becomes(text(row("meteor")), /being cast/);
  await becomes(text("#buffs .effects"), /casting meteor[^]*3\.0 s/);
  await select("dummy");
  await becomes(value("hp"), "75");
});

test("scrubbing goes back, and play goes on from a change", async (context) => {
  const { text, tick, value, button, field, set, select, playPast } = await open(context);
  await select(HOSTILE_NAME);
  const last = await playPast(30);
  await becomes(text("#bars"), "burning");
  await field("Tick").fill("12");
  await becomes(tick, 12);
  assert.equal(await value("hp")(), "99.8");
  await field("Tick").fill(String(last));
  await becomes(tick, last);
  await field("Tick").fill("17");
  await set("hp", 50);
  await button("Step").click();
  await becomes(value("hp"), "49.9");
  assert.equal(await field("Tick").getAttribute("max"), "18");
  await button("Undo").click();
  await button("Undo").click();
  await becomes(value("hp"), "99.8");
  assert.equal(await field("Tick").getAttribute("max"), String(last), "the old future is back");
});

test("rules, displays, errors and the log say what they should, as text", async (context) => {
  const { page, text, button, field, set, select } = await open(context);
  await becomes(text("#rules"), /idle\s+last stand: 'hp < 30' is false: hp is 100/);
  await set("hp", 20);
  await page.locator("h1").click();
  await page.keyboard.press(".");
  await becomes(text("#rules"), /waiting\s+last stand: for 30 s more/);
  await select(HOSTILE_NAME);
  assert.ok((await text("#displays")()).includes(`${HOSTILE_NAME} has 100`));
  await field("cursed").click();
  await button("Step").click();
  await becomes(text("#problems"), /<img src=x.*camp_rules\.lua:\d+: <b>doomed<\/b>/);
  await set("hp", 70);
  await button("Step").click();
  await becomes(text("#displays"), /has 70/);
  await becomes(text("#lines"), /hero: /);
  await page.getByLabel("selected only").check();
  await becomes(text("#lines"), (lines) => !lines.includes("hero: ") && lines.includes(`${HOSTILE_NAME}: spawned`));
  await page.getByLabel("selected only").uncheck();
  await field("Filter the log").fill("PRINT alert");
  await becomes(text("#lines"), /^0\s+print\s+<script>alert\(2\)<\/script>$/);
  await button("Clear errors").click();
  await becomes(text("#problems"), "");
  await page.locator("h1").click();
  await page.keyboard.press("Space");
  await button("Pause").waitFor();
});

test("a recording is replayed by rpgrun test and by the page", async (context) => {
  const { folder, page, text, tick, value, button, set, playPast, dragHero, useFiles, rollAndEquip } =
    await open(context);
  await set("gold", 5);
  await becomes(value("gold"), "5");
  await button("Undo").click();
  await playPast(10);
  await dragHero();
  await page.mouse.up();
  await rollAndEquip();
  const last = await playPast(45);
  const shown = await text("#inspector")();
  await useFiles("Write recording");
  await becomes(text(".notice"), "Wrote session.rpgrec");
  const tested = rpgrun(folder, "test", "session.rpgrec");
  assert.match(tested.stdout, /1 passed, 0 failed\n$/, tested.stderr);

  await set("gold", 9);
  await useFiles("Replay");
  await becomes(text("#mode"), "The replay has ended");
  assert.equal(await tick(), last);
  assert.equal(await text("#inspector")(), shown);
  assert.equal(await text("#problems")(), "");
  await button("Leave replay").click();
  await becomes(value("gold"), "9");
});

test("the world is saved and loaded, and a saved script or sheet is reloaded", async (context) => {
  const { text, tick, value, button, set, useFiles, rewrite, rollAndEquip } = await open(context);
  await set("gold", 3);
  await useFiles("Write save");
  await set("gold", 4);
  await button("Step").click();
  await useFiles("Load");
  await becomes(text(".notice"), "Loaded session.save.json");
  await becomes(value("gold"), "3");
  assert.equal(await tick(), 0);
  await button("Undo").click();
  await becomes(value("gold"), "4");

  rewrite("camp_rules.lua", "{ base = 10 }", "{ bse = 11 }");
  await becomes(text("#problems"), /camp_rules\.lua:5:.*bse/);
  rewrite("camp_rules.lua", "bse", "base");
  await becomes(value("attack"), "11");
  assert.deepEqual([await value("gold")(), await text("#problems")()], ["4", ""]);
  await rollAndEquip();
  await becomes(text("#equipment .worn"), /Keen edge/);
  rewrite("camp_affixes.csv", "attack,add", "atack,add");
  await becomes(text("#problems"), /camp_affixes\.csv:2:.*atack/);
  rewrite("camp_affixes.csv", "atack,add,0,Keen", "attack,add,0,Honed");
  await becomes(text("#equipment .worn"), /Honed edge/);
  rewrite("camp.lua", '"hero"', '"heroine"');
  await becomes(text("#inspector h2"), "heroine");
});

test("with 10,000 entities, only what changed is sent and only what is in sight is drawn", async (context) => {
  const { page, text, value, button, field, select } = await open(context, "crowd.lua");
  assert.equal(await text("#entities h2")(), "Entities 10000");
  assert.ok((await page.locator(".entity").count()) < 100);
  const countPixelsOfLastTeam = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && red === 0xd5 && data[at + 2] === 0xff).length;
  };
  await becomes(() => page.locator("canvas").evaluate(countPixelsOfLastTeam), 2500 * 4);
  const diff = page.waitForResponse(async (response) => "changes" in (await response.json()));
  await button("Step").click();
  const { updated, moved } = (await (await diff).json()).changes;
  assert.deepEqual([updated.length, moved.split(",").length], [0, 4 * 1000]);
  assert.ok((await page.locator("#lines li").count()) < 50);
  await page.locator("#log .scrolls").evaluate((log) => log.scrollTo(0, log.scrollHeight));
  await becomes(() => page.locator("#lines li").count(), 200);
  await page.locator("#entities .scrolls").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await select("extra 9999");
  await field("Find a name or tag").fill("extra 4321");
  await select("extra 4321");
  assert.equal(await value("y")(), "43");
  await button("Spawn").click();
  await becomes(text(".entity.selected"), "entity");
});
