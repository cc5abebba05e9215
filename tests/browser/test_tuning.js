// The tuning loop: no work is lost, and the page shows nothing that is not so.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { open, openTab } from "./designer.js";
import { becomes, rpgrun } from "./harness.js";

test("playing on after a scrub or an undo uses the files as they are now", async (context) => {
  const { text, value, button, step, scrub, rewrite } = await open(context);
  await step(3);
  rewrite("camp_rules.lua", "{ base = 10 }", "{ base = 11 }");
  await becomes(value("attack"), "11");
  await scrub(1);
  await becomes(value("attack"), "10");
  await becomes(text("#outdated"), /older version of camp_rules\.lua/);
  await step();
  await becomes(value("attack"), "11");
  await button("Undo").click();
  await button("Undo").click();
  await becomes(value("attack"), "10");
  await button("Play").click();
  await becomes(value("attack"), "11");
  assert.doesNotMatch(await text("#log")(), /older version/);
});

test("saving a module while looking back keeps the later edits", async (context) => {
  const { value, set, step, scrub, rewrite } = await open(context);
  await step(2);
  await set("gold", 5);
  await scrub(1);
  rewrite("camp_rules.lua", "{ base = 10 }", "{ base = 11 }");
  await becomes(value("attack"), "11");
  assert.equal(await value("gold")(), "0");
  await step();
  await becomes(value("gold"), "5");
});

test("another run has the new files, and each edit at its tick and on its entity", async (context) => {
  const { page, text, tick, value, button, set, step, scrub, select, apply, rewrite } = await open(context);
  await set("gold", 5);
  await step(3);
  await set("attack", 20);
  await apply("enraged");
  await becomes(value("attack"), "30");
  await scrub(0);
  rewrite("camp.lua", "local hero", 'rpg.spawn("newcomer", { archetype = "wolf" })\nlocal hero');
  await becomes(text("#inspector h2"), "newcomer");
  assert.equal(await value("gold")(), "0");
  await select("hero");
  assert.deepEqual([await tick(), await value("gold")(), await value("attack")()], [0, "5", "10"]);
  await step(3);
  await becomes(value("attack"), "30");

  await select("newcomer");
  rewrite("camp_rules.lua", "max_hp = 40", "max_hp = 45");
  await becomes(text("#lines"), /Reload camp_rules/);
  assert.equal(await value("max_hp")(), "40", "an archetype counts from the next spawn");
  await button("Run again with my edits").click();
  await becomes(value("max_hp"), "45");
  await select("hero");
  await becomes(value("attack"), "30");

  await page.locator("#edits summary").click();
  await becomes(text("#edits ul"), /0\.00 s\s+Set gold of hero to 5[^]*0\.05 s\s+Apply enraged to hero/);
  await button("Leave out").first().click();
  await becomes(value("gold"), "0");
  await page.locator("#edits summary").click();
  await button("Start over without edits").click();
  await becomes(text("#edits summary"), "Edits: 0");
  await button("Undo").click();
  await becomes(text("#edits summary"), "Edits: 2");
  rewrite("camp_rules.lua", '"enraged"', '"furious"');
  await becomes(text("#lines"), /Reload camp_rules/);
  await button("Run again with my edits").click();
  await becomes(text("#problems"), /cannot repeat the edit "Apply enraged to hero": .*enraged/);
  await becomes(value("attack"), "20");
});

test("a recording that is written after reloads replays", async (context) => {
  const { folder, text, value, step, rewrite, useFiles, rollAndEquip } = await open(context);
  await rollAndEquip();
  await step(7);
  rewrite("camp_rules.lua", "{ base = 100 }", "{ base = 50 }");
  await becomes(value("hp"), "50");
  await step(7);
  rewrite("camp_rules.lua", "{ base = 50 }", "{ base = 20 }");
  rewrite("camp_affixes.csv", "Keen edge", "Honed edge");
  await becomes(text("#inspector"), /hp\s+20\s[^]*Honed edge/);
  await step(2);
  rewrite("camp.lua", "local hero", "local local hero");
  await becomes(text("#problems"), /camp\.lua:/);
  await useFiles("Write recording");
  await becomes(text(".notice"), "Wrote session.rpgrec");
  const replayed = rpgrun(folder, "replay", "session.rpgrec");
  assert.deepEqual([replayed.status, replayed.stderr], [0, ""]);
  await useFiles("Replay");
  await becomes(text("#mode"), "The replay has ended");
  assert.equal(await value("hp")(), "20");
  assert.doesNotMatch(await text("#problems")(), /recording/);
});

test("a main script with a mistake leaves the world, its edits and its history", async (context) => {
  const { folder, text, tick, value, button, set, step, scrub, rewrite } = await open(context);
  await set("gold", 5);
  await step(3);
  rewrite("camp.lua", "hero:apply", "hero:aply");
  await becomes(text("#problems"), /camp\.lua:7:.*aply.*\(the old world stays\)/);
  assert.deepEqual([await tick(), await value("gold")()], [3, "5"]);
  await scrub(1);
  await step();
  await button("Run again with my edits").click();
  await becomes(text(".notice"), /the world stays/);
  assert.equal(await tick(), 2);

  fs.writeFileSync(path.join(folder, "extra.lua"), "rpg.var(");
  rewrite("camp.lua", "hero:aply", 'require "extra"; hero:apply');
  await becomes(text("#problems"), /extra\.lua:1:/);
  rewrite("extra.lua", "rpg.var(", 'rpg.var("luck", 7)');
  await becomes(text("#inspector"), /luck/);
  assert.deepEqual([await tick(), await value("gold")(), await text("#problems")()], [0, "5", ""]);
  await button("Undo").click();
  await becomes(tick, 2);
  await button("Redo").click();
  await becomes(tick, 0);
});

test("a number field reads what sheets and formulas read, and refuses the rest", async (context) => {
  const { page, text, value, button, field, set } = await open(context, "forge.lua");
  const readings = { "1,5": "1.5", "10%": "0.1", "2*3": "6", " 1 250,5 ": "1250.5", "１２": "12", "max_hp / 4": "25" };
  for (const [typed, number] of Object.entries(readings)) {
    await set("attack", typed);
    await becomes(value("attack"), number);
  }
  const faults = {
    abc: /abc/,
    "1,250": /decimals or thousands/,
    "": /empty/,
    "hp > 1": /true or false/,
    "1e15": /range/,
  };
  for (const [typed, why] of Object.entries(faults)) {
    await set("attack", typed);
    await becomes(text(".notice"), (said) => said.startsWith(`attack: cannot read '${typed}'`) && why.test(said));
    assert.deepEqual([await value("attack")(), await field("attack").inputValue()], ["25", "25"]);
  }
  await page.fill("#entities [name=team]", "two");
  await button("Spawn").click();
  await becomes(text(".notice"), /^team: cannot read 'two'/);

  for (const [name, digits] of [
    ["gold", "123456789"],
    ["chance_to_shrug_off_a_critical_hit_from_behind", "0.0004"],
  ]) {
    assert.deepEqual([await value(name)(), await field(name).inputValue()], [digits, digits]);
    assert.ok(await field(name).evaluate((input) => input.scrollWidth <= input.clientWidth), "all of it is in sight");
  }

  const note = text('[data-name="max_hp"] .formula');
  assert.equal(await note(), "= vigour * 10");
  await set("max_hp", 70);
  await becomes(note, /set in place of vigour \* 10/);
  await set("vigour", 20);
  await becomes(value("vigour"), "20");
  assert.equal(await value("max_hp")(), "70");
  await button("Use the formula").click();
  await becomes(value("max_hp"), "200");
  assert.equal(await note(), "= vigour * 10");
});

test("the cross removes one instance of a buff, even on a double click", async (context) => {
  const { page, value, apply, set } = await open(context, "forge.lua");
  for (const depth of ["1", "2", "4", "8"]) await apply("bleeding", { "param depth": depth });
  await becomes(value("armor"), "-15");
  const cross = page.getByLabel("Remove bleeding").nth(1);
  const { x, y } = await cross.boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await becomes(value("armor"), "-13");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await set("gold", 1);
  await becomes(value("gold"), "1");
  assert.equal(await value("armor")(), "-13");
  await cross.dblclick();
  await set("gold", 2);
  await becomes(value("gold"), "2");
  assert.equal(await value("armor")(), "-9");
});

test("a file is named with or without its ending, and replaced only when the user says so", async (context) => {
  const { address, folder, page, text, button, field, step } = await open(context);
  const other = await openTab(context, address, folder);
  const savedTick = () => JSON.parse(fs.readFileSync(path.join(folder, "session.save.json"), "utf8")).tick;
  await page.locator("#files summary").click();
  await other.step(2);
  await other.useFiles("Write save");
  await becomes(other.text(".notice"), "Wrote session.save.json");
  await other.step();
  await button("Write save").click();
  await becomes(text("#clash"), new RegExp(`session\\.save\\.json exists: tick 2 · .*${new Date().getFullYear()}`));
  await button("Keep it").click();
  assert.equal(savedTick(), 2);

  await button("Write save").click();
  await page.locator("#clash").waitFor();
  await other.useFiles("Write save");
  await other.button("Replace").click();
  await becomes(savedTick, 3);
  await other.step();
  await button("Replace").click();
  await becomes(text("#clash"), /exists: tick 3/);
  assert.equal(savedTick(), 3, "it has been written again since this tab asked");
  await button("Replace").click();
  await becomes(savedTick, 4);

  await step();
  const enter = async (name, said) => {
    if (!(await field("File name").isVisible())) await page.locator("#files summary").click();
    await field("File name").fill(name);
    await field("File name").press("Enter");
    await becomes(text(".notice"), said);
  };
  await enter(" boss fight ", "Wrote boss fight.save.json");
  await enter("boss.save.json", "Wrote boss.save.json");
  await enter("boss.rpgrec", "Wrote boss.rpgrec");
  await enter("up/boss", /^cannot write up\/boss\.save\.json: .*folder/);
  await becomes(text("#files ul"), /boss\.rpgrec\s+tick 5 · .*\d:\d\d/);
  await page.keyboard.press("Escape");
  fs.writeFileSync(path.join(folder, "torn.save.json"), "{");
  await page.locator("#files summary").click();
  await page.locator("#files li", { hasText: "torn" }).locator("button").click();
  await becomes(text(".notice"), /^cannot load torn\.save\.json: /);
});

test("after a load the timeline has only what followed it", async (context) => {
  const { text, tick, button, field, set, step, scrub, useFiles } = await open(context);
  const span = async () => [await field("Tick").getAttribute("min"), await field("Tick").getAttribute("max")].join();
  await step(6);
  await useFiles("Write save");
  await scrub(2);
  await set("hp", 40);
  await step();
  await useFiles("Load");
  await becomes(tick, 6);
  await becomes(span, "6,6");
  assert.doesNotMatch(await text("#lines")(), /Set hp/);
  await button("Undo").click();
  await becomes(span, "0,3");
  await button("Redo").click();
  await button("Run again with my edits").click();
  await becomes(span, (ticks) => ticks.startsWith("6,") && ticks !== "6,6");
});

test("an error goes with its branch or its mistake, and is in sight", async (context) => {
  const { page, text, field, set, step, scrub, rewrite } = await open(context);
  await step(2);
  await field("cursed").click();
  await step(2);
  await becomes(text("#problems"), /tick 3: .*doomed/);
  await scrub(1);
  await becomes(text("#problems"), "");
  await scrub(4);
  await becomes(text("#problems"), /doomed/);
  await scrub(1);
  await step(4);
  assert.equal(await text("#problems")(), "");

  for (let gold = 1; gold <= 10; gold++) await set("gold", gold);
  await field("cursed").click();
  await step();
  await becomes(text("#problems"), /tick 6: .*doomed/);
  await becomes(
    () =>
      page.locator("#log .scrolls").evaluate((log) => {
        log.scrollTo(0, log.scrollHeight);
        return log.scrollTop > 0;
      }),
    true,
  );
  const { x, y } = await page.locator("#problems li").boundingBox();
  assert.ok(
    await page.evaluate((at) => document.elementFromPoint(...at).closest("#problems") !== null, [x + 20, y + 8]),
  );
  rewrite("camp_rules.lua", 'error("<b>doomed</b>")', "");
  await becomes(text("#problems"), "");
});

test("Space plays whatever was clicked, and presses a button that Tab has reached", async (context) => {
  const { page, text, value, button, field, set, apply } = await open(context, "forge.lua");
  const playsAndPauses = async () => {
    await page.keyboard.press("Space");
    await button("Pause").waitFor();
    await page.keyboard.press("Space");
    await button("Play").waitFor();
  };
  await apply("blessed");
  await playsAndPauses();
  assert.equal(await value("attack")(), "20");
  await set("gold", 1);
  await playsAndPauses();
  await set("gold", 2);
  await button("Undo").click();
  await playsAndPauses();
  assert.equal(await value("gold")(), "1");
  await page.getByLabel("selected only").check();
  await playsAndPauses();
  assert.ok(await page.getByLabel("selected only").isChecked());
  await field("Filter the log").click();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Space");
  await becomes(() => page.getByLabel("selected only").isChecked(), false);
  assert.equal(await text("button.primary")(), "Play");
});

test("in a crowd a drag pans, and moves only the entity that is selected", async (context) => {
  const { page, text, value, button } = await open(context, "crowd.lua", "900");
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const [middle, level] = [x + width / 2, y + height / 2];
  const drag = async (from, to) => {
    await page.mouse.move(from, level);
    await page.mouse.down();
    await page.mouse.move(to, level, { steps: 3 });
    await page.mouse.up();
  };
  await drag(middle, middle + 50);
  await page.mouse.click(middle + 50, level);
  await becomes(text("#inspector h2"), /^extra 4(49|50)$/);
  assert.ok(await button("Undo").isDisabled());
  await drag(middle + 50, middle + 100);
  await becomes(value("x"), (moved) => moved > 55);
});

test("the arena's narrator tells edits that have no source", async (context) => {
  const { page, text, button, set, step, apply, select } = await open(context, "arena.lua");
  await apply("warded");
  await step();
  await becomes(text("#lines"), /Someone weaves a ward of light around Brenna/);
  await page.getByLabel("Remove banner").click();
  await set("hp", 0);
  await step();
  await becomes(text("#lines"), /\*\* Brenna falls\. \*\*[^]*Brenna lowers the banner/);
  await page.fill("#entities [name=team]", "3");
  await button("Spawn").click();
  await select("entity");
  await set("hp", 0);
  await step(2);
  assert.equal(await text("#problems")(), "");
});
