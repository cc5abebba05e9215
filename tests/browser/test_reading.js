// What makes the workbench easy to read and to use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./designer.js";
import { becomes, startWorkbench } from "./harness.js";

const WOLF = "Bjørn's wolf";

test("an idle rule says which part is false and when it last ran, and the others which tag they need", async (context) => {
  const { text, set, step, apply } = await open(context, "forge.lua");
  await becomes(text("#rules"), /flee: 'hp < 0\.3 \* max_hp' is false: hp is 100, max_hp is 100 · has not run/);
  assert.match(await text("#other-rules")(), /howl: it needs the tag 'beast'$/);
  await step(2);
  await set("hp", 20);
  await step(2);
  await apply("ward");
  await becomes(text("#rules"), /flee: 'not has\('ward'\)' is false: has\('ward'\) is true · last ran at 0\.05 s/);
});

test("the log names what is behind each hit and death, and a click shows a hit's steps", async (context) => {
  const { page, text, button, field, step, select, apply } = await open(context, "forge.lua");
  await page.locator("#abilities [name=target]").fill(WOLF);
  await button("Use").click();
  await becomes(text('.ability[data-name="scorch"]'), /cooldown\s+2\.0 \/ 2 s/);
  await page.locator("#lines summary", { hasText: "took 7 fire damage from Zoë" }).click();
  assert.match(await text("#lines")(), /93 life left \(ability 'scorch'\)/);
  const steps = /given\s+10 [^]*hook\s+20 +brutal.*on_dealing_damage[^]*taken\s+10 [^]*shield\s+7 +ward/;
  assert.match(await text("#lines details[open] pre")(), steps);
  await select(WOLF);
  await apply("burning", { source: "Zoë #1" });
  await step(4);
  await becomes(text("#lines"), /wolf: died, killed by Zoë \(buff 'burning'\)[^]*68 life left \(buff 'burning'\)/);
  assert.doesNotMatch(await text("#lines")(), /did not start/);
  await page.getByLabel("rules and events").check();
  await becomes(text("#lines"), /rule 'flinch' did not start/);
  await field("Filter the log").fill(" bjorn KILLED zoe ");
  await becomes(text("#lines"), /^4\s+entity\s+Bjørn's wolf: died.*$/);
  await field("Filter the log").fill("nothing such");
  await becomes(text("#log .scrolls"), "No line matches.");
});

test("panels are resized, and a reload of the tab keeps them, the selection and the filters", async (context) => {
  const { page, text, field, select } = await open(context, "forge.lua");
  const sizeOf = (panel, side) => async () => (await page.locator(`#${panel}`).boundingBox())[side];
  const drags = [
    ["log", "height", 0, -60],
    ["timeline", "height", 0, -30],
    ["entities", "width", 40, 0],
    ["inspector", "width", -50, 0],
  ];
  const sizes = [];
  assert.ok((await sizeOf("log", "height")()) > 14 * 18);
  for (const [panel, side, across, down] of drags) {
    const size = (await sizeOf(panel, side)()) + Math.abs(across + down);
    const { x, y, width, height } = await page.getByLabel(`Resize the ${panel}`).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + across, y + height / 2 + down);
    await page.mouse.up();
    await becomes(sizeOf(panel, side), size);
    sizes.push(size);
  }
  await select(WOLF);
  await field("Find a name or tag").fill("wolf");
  await field("Filter the log").fill("holy");
  await page.getByLabel("selected only").check();
  await page.reload();
  await becomes(text("#lines"), /^0\s+effect\s+Bjørn's wolf: gained trait 'holy'$/);
  assert.deepEqual([await text("#inspector h2")(), await text("#entities .scrolls")()], [WOLF, WOLF]);
  assert.deepEqual(await page.locator("[type=search]").evaluateAll((all) => all.map(({ value }) => value)), [
    "wolf",
    "holy",
  ]);
  assert.ok(await page.getByLabel("selected only").isChecked());
  assert.deepEqual(await Promise.all(drags.map(([panel, side]) => sizeOf(panel, side)())), sizes);
});

test("search ignores accents and outer spaces, finds tags, and gives way to a spawned entity", async (context) => {
  const { page, text, button, field } = await open(context, "forge.lua");
  const finds = {
    "  zoe ": "Zoë",
    BJORN: WOLF,
    hero: "Zoë",
    "béast wolf": WOLF,
    " troll ": "No name or tag matches “troll”.",
  };
  for (const [typed, found] of Object.entries(finds)) {
    await field("Find a name or tag").fill(typed);
    await becomes(text("#entities .scrolls"), found);
  }
  await page.fill("#entities [name=name]", "imp");
  await button("Spawn").click();
  await becomes(text("#inspector h2"), "imp");
  assert.equal(await text(".entity.selected")(), "imp");
});

test("Escape takes back typing and a slider's drag, and closes menus", async (context) => {
  const { page, value, button, field, set } = await open(context, "forge.lua");
  const escapes = async (input, shown) => {
    await input.fill("77");
    await page.keyboard.press("Escape");
    assert.equal(await input.inputValue(), shown);
    await page.keyboard.press("Tab");
  };
  await escapes(field("attack"), "10");
  await escapes(page.locator("#equipment [name=level]"), "20");
  await escapes(field("Find a name or tag"), "");
  await becomes(() => page.locator(".entity").count(), 3);
  const { x, y, width, height } = await field("attack slider").boundingBox();
  await page.mouse.move(x + width - 2, y + height / 2);
  await page.mouse.down();
  await becomes(value("attack"), "20");
  await page.keyboard.press("Escape");
  await page.mouse.move(x + 20, y + height / 2);
  await page.mouse.up();
  await set("gold", 1);
  await becomes(value("gold"), "1");
  assert.deepEqual([await value("attack")(), await field("attack slider").inputValue()], ["10", "10"]);
  await button("Undo").click();
  await becomes(() => button("Undo").isDisabled(), true);
  for (const menu of ["#files", "#edits"]) {
    await page.locator(`${menu} summary`).click();
    assert.ok(await page.locator(`${menu} .menu`).isVisible());
    await page.keyboard.press("Escape");
    assert.ok(await page.locator(`${menu} .menu`).isHidden());
  }
});

test("a tab says when its server has stopped, and when it has been restarted", async (context) => {
  const { address, folder, stop, text } = await open(context);
  await stop();
  await becomes(text(".notice"), /not answering/);
  await startWorkbench(context, folder, ["camp.lua", "--no-open", "--port", new URL(address).port]);
  await becomes(text(".notice"), /has been restarted, and this tab is of the old one/);
});

test("sliders suit their stats, nothing is cut off, and what is dormant says so", async (context) => {
  const { page, text, button, field, set, select, apply, rollAndEquip } = await open(context, "forge.lua");
  const rangeOf = (name) => field(`${name} slider`).evaluate(({ min, max, step }) => [min, max, step].map(Number));
  assert.deepEqual(await rangeOf("resistance"), [0, 0.75, 0.01]);
  assert.deepEqual(await rangeOf("armor"), [0, 60, 0.1], "as large as the wolf's");
  assert.deepEqual(await rangeOf("max_hp"), [0, 200, 1]);
  assert.deepEqual(await rangeOf("chance_to_shrug_off_a_critical_hit_from_behind"), [0, 0.0008, 0.00001]);

  await page.fill("#entities [name=name]", "Ser Aldous the Unready, Warden of the Long Marches");
  await button("Spawn").click();
  await becomes(text("#inspector h2"), /Marches$/);
  await select("Zoë");
  await apply("cursed by the thrice-drowned queen of the salt marshes", { source: "2" });
  await rollAndEquip();
  await becomes(text("#equipment .worn"), /Heavy\s+\+\d+ armor/);
  assert.match(await text("#equipment .worn")(), /of Despair\s+helps at the last · dormant/);
  assert.match(await text("#traits")(), /desperate\s+dormant\s+brutal\s*$/);
  const cut = await page
    .locator("#inspector :is(.scrolls, span, li, h2), #bars .name, .entity .name")
    .evaluateAll((all) =>
      all
        .filter(({ clientWidth, scrollWidth }) => clientWidth > 0 && scrollWidth > clientWidth + 1)
        .map((each) => each.textContent),
    );
  assert.deepEqual(cut, []);
  await set("hp", 5);
  await becomes(text("#inspector"), (shown) => !shown.includes("dormant"));
});

test("a buff and an item show what they would change, and then change that", async (context) => {
  const { page, text, value, button, select } = await open(context, "forge.lua");
  const forecast = text("#buffs .forecast");
  await page.selectOption("[name=buff]", "blessed");
  await becomes(forecast, "attack 10 → 20");
  await page.fill("#buffs [name=source]", "troll");
  await becomes(forecast, "source: there is no entity 'troll'");
  await page.fill("#buffs [name=source]", WOLF);
  await page.fill("#buffs [name=stacks]", "3");
  await becomes(forecast, "attack 10 → 31");
  assert.ok(await button("Undo").isDisabled(), "looking is no edit");
  await button("Apply").click();
  await becomes(value("attack"), "31");
  assert.match(await text("#buffs .effects")(), /blessed ×3\s+from Bjørn's wolf/);
  await page.fill("#buffs [name=stacks]", "1");
  await page.selectOption("[name=buff]", "bleeding");
  await page.fill('[name="param depth"]', "2,5");
  await becomes(forecast, "armor 0 → -2.5");
  await page.selectOption("[name=buff]", "ward");
  await becomes(forecast, "shield 3");

  await button("Roll").click();
  await becomes(text("#offer"), /Heavy\s+\+(\d+) armor[^]*attack 31 → 36\s+armor 0 → \1$/);
  const [rolled] = (await text("#offer")()).match(/\d+$/);
  assert.equal(await value("armor")(), "0");
  await button("Equip").click();
  await becomes(value("armor"), rolled);
  await select(WOLF);
  await page.selectOption("[name=buff]", { index: 4 });
  await becomes(forecast, "would be refused");
});
