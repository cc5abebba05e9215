-- Loading after the scripts have changed, and loading what is not a good save.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

TestPatchedScripts = {}

local function save_with_old_names()
  local hero = fixture.start()
  rpg.var("coins", 0)
  rpg.buff("poison", { params = { power = 1 } })
  rpg.item("club", { slot = "hand" })
  rpg.affix("heavy", { modifiers = { { "attack", add = 2 } } })
  rpg.rule("hold", { each = true, run = function(e)
    rpg.own(e:modify({ "max_hp", add = 7 }))
    rpg.wait(9)
  end })
  hero.coins = 3
  hero:apply("poison", { params = { power = 4 } })
  hero:equip(rpg.make("club", { affixes = { "heavy" } }))
  hero.data.spare = rpg.make("club", { affixes = { "heavy" } })
  hero:modify({ "attack", add = "coins * stacks_of('poison')" })
  rpg.display({ of = hero, text = "coins: {coins}" })
  rpg.tick()
  local text = rpg.save()
  fixture.start()
  return text
end

function TestPatchedScripts.test_what_a_dropped_run_owned_ends_even_if_a_save_comes_before_the_next_tick()
  local text = save_with_old_names()
  rpg.load(text, { drop = { "coins", "poison", "club", "heavy", "hold" } })
  rpg.load((rpg.save()))
  rpg.tick()
  lu.assertEquals(rpg.find("hero").max_hp, 100)
end

function TestPatchedScripts.test_missing_names_are_all_listed()
  local text = save_with_old_names()
  fixture.raises(function() rpg.load(text) end, "'coins'", "buff 'poison'", "item 'club'", "affix 'heavy'",
    "rule 'hold'", "rename")
  fixture.raises(function() rpg.load(text, { rename = { poison = "venom" } }) end, "renamed to 'venom'")
  fixture.suggests(function() rpg.load(text, { renam = {} }) end, "renam", "rename")
end

function TestPatchedScripts.test_renaming_reaches_formulas_and_items()
  local text = save_with_old_names()
  rpg.var("gold", 0)
  rpg.buff("venom", { params = { might = 1, spread = 2 } })
  rpg.item("mace", { slot = "hand" })
  rpg.affix("weighty", { modifiers = { { "attack", add = 2 } } })
  rpg.load(text, { drop = { "hold" },
    rename = { coins = "gold", poison = "venom", power = "might", club = "mace", heavy = "weighty" } })
  local hero = rpg.find("hero")
  local params = hero:buff("venom").params
  lu.assertEquals({ hero.gold, hero.attack, params.might, params.spread }, { 3, 15, 4, 2 })
  lu.assertEquals(hero:item("hand"), rpg.make("mace", { affixes = { "weighty" } }))
  lu.assertEquals(hero.data.spare, hero:item("hand"))
  hero.gold = 4
  rpg.tick()
  lu.assertEquals(rpg.displays()[1].text, "coins: 4")
end

function TestPatchedScripts.test_renaming_reaches_formulas_with_full_width_punctuation()
  local hero = fixture.start()
  rpg.var("金币", 3)
  rpg.buff("毒")
  hero:apply("毒")
  hero:modify({ "attack", add = "（金币＋1）＊stacks_of（“毒”）" })
  rpg.display({ of = hero, text = "金币：{金币：.1f}" })
  local text, attack = rpg.save(), hero.attack
  fixture.start()
  rpg.var("gold", 0)
  rpg.buff("venom")
  rpg.load(text, { rename = { ["金币"] = "gold", ["毒"] = "venom" } })
  lu.assertEquals({ rpg.find("hero").attack, rpg.displays()[1].text }, { attack, "金币：3.0" })
end

function TestPatchedScripts.test_renaming_and_dropping_reach_the_params_of_items()
  local hero = fixture.start()
  rpg.item("club", { slot = "hand" })
  rpg.affix("heavy", { params = { a = 1, b = 2, power = 3, gone = 4, same = 5 } })
  rpg.affix("plain", { params = { power = 6, gone = 7 } })
  hero:equip(rpg.make("club", { affixes = { "heavy", "plain" } }))
  hero.data.spare = rpg.make("club", { affixes = { "heavy", "plain" } })
  local text = rpg.save()

  fixture.start()
  rpg.item("club", { slot = "hand" })
  rpg.affix("weighty", { params = { a = 0, b = 0, might = 0, same = 0 }, modifiers = { { "attack", add = "might" } } })
  rpg.affix("plain", { params = { power = 0, gone = 0 } })
  rpg.load(text, { rename = { heavy = "weighty", a = "b", b = "a", power = "might" }, drop = { "gone" } })
  hero = rpg.find("hero")
  lu.assertEquals(hero.data.spare.affixes, {
    { name = "weighty", params = { a = 2, b = 1, might = 3, same = 5 } },
    { name = "plain", params = { power = 6, gone = 7 } },
  })
  lu.assertEquals(hero:equip(hero.data.spare), hero.data.spare)
  lu.assertEquals(hero.attack, 13)
end

function TestPatchedScripts.test_dropping_takes_along_what_depends_on_the_name()
  local text = save_with_old_names()
  rpg.item("club", { slot = "hand" })
  rpg.load(text, { drop = { "coins", "poison", "heavy", "hold" } })
  rpg.tick()
  local hero = rpg.find("hero")
  lu.assertEquals({ hero.attack, hero.max_hp, hero:buffs(), rpg.displays() }, { 10, 100, {}, {} })
  lu.assertEquals({ hero:item("hand").affixes, hero.data.spare.affixes }, { {}, {} })
end

local function save_with_bag()
  local hero = fixture.start()
  rpg.item("axe", { slot = "hand" })
  rpg.item("ring", { slot = "finger" })
  rpg.affix("keen", { params = { a = 1, b = 2 } })
  rpg.affix("heavy", {})
  local axe = rpg.make("axe", { affixes = { "keen" } })
  hero.data.bag = { axe, rpg.make("ring"), rpg.make("axe"), { base = "ring", affixes = { "heavy" } } }
  hero.data.favourite, hero.data.prices = axe, { [axe] = 5, ring = 7 }
  hero.data.camp = { base = "north" }
  local text = rpg.save()
  fixture.start()
  rpg.item("ring", { slot = "finger" })
  return text
end

function TestPatchedScripts.test_items_in_data_are_checked_like_worn_ones()
  local text = save_with_bag()
  local before = rpg.checksum()
  fixture.raises(function() rpg.load(text) end, "item 'axe'", "affix 'keen'", "affix 'heavy'")
  rpg.item("axe", { slot = "hand" })
  rpg.affix("keen", { params = { a = 1 } })
  rpg.affix("heavy", {})
  fixture.raises(function() rpg.load(text) end, "not defined: param 'b';")
  lu.assertEquals(rpg.checksum(), before)
  rpg.load(text, { drop = { "b" } })
  lu.assertEquals(rpg.find("hero").data.bag[1], rpg.make("axe", { affixes = { "keen" } }))
end

function TestPatchedScripts.test_dropping_a_base_takes_its_items_out_of_data()
  rpg.load(save_with_bag(), { drop = { "axe", "heavy", "north" } })
  lu.assertEquals(rpg.find("hero").data, { bag = { rpg.make("ring"), { base = "ring", affixes = {} } },
    prices = { ring = 7 }, camp = { base = "north" } })
end

function TestPatchedScripts.test_an_item_that_was_outdated_when_it_was_saved_loads()
  local hero = fixture.start()
  rpg.item("axe", { slot = "hand" })
  rpg.affix("keen", {})
  local function bag()
    return { { base = "gone", affixes = {} }, { base = "axe", affixes = { "gone" } },
      { base = "axe", affixes = { { name = "gone" } } },
      { base = "axe", affixes = { { name = "keen", params = { gone = 1 } } } } }
  end
  hero.data.bag = bag()
  local text = rpg.save()
  rpg.load(text)
  lu.assertEquals(hero.data.bag, bag())
  rpg.load(text, { rename = { gone = "axe" } })
  lu.assertEquals(hero.data.bag[1].base, "axe")
end

function TestPatchedScripts.test_what_items_share_is_renamed_once()
  local hero = fixture.start()
  rpg.item("axe", { slot = "hand" })
  rpg.affix("keen", { params = { a = 1, b = 2 } })
  rpg.affix("dull", { params = { a = 0, b = 0 } })
  local axe = rpg.make("axe", { affixes = { "keen" } })
  hero.data.bag = { axe, { base = "axe", affixes = axe.affixes }, { base = "axe", affixes = { axe.affixes[1] } },
    { base = "axe", affixes = { { name = "keen", params = axe.affixes[1].params } } } }
  rpg.load(rpg.save(), { rename = { keen = "dull", dull = "keen", a = "b", b = "a" } })
  for index = 1, 4 do
    lu.assertEquals(hero.data.bag[index].affixes, { { name = "dull", params = { a = 2, b = 1 } } })
  end
end

function TestPatchedScripts.test_new_definitions_reach_loaded_entities()
  local hero = fixture.start()
  rpg.var("lives", 3)
  rpg.buff("rage", { max_stacks = 5 })
  hero:apply("rage", { stacks = 5 })
  local text = rpg.save()
  fixture.start()
  rpg.var("lives", 9)
  rpg.buff("rage", { max_stacks = 2 })
  rpg.trait("frail", { each = true, modifiers = { { "max_hp", add = -40 } }, on_start = fixture.noting("start") })
  rpg.resource("mana", { max = "max_hp", each = true })
  rpg.rule("welcome", { each = true, run = fixture.noting("welcome") })
  fixture.noted("start")
  rpg.load(text)
  hero = rpg.find("hero")
  lu.assertEquals({ hero.hp, hero.mana, hero.lives, hero:stacks("rage") }, { 60, 60, 3, 2 })
  fixture.noted()
  rpg.tick(2)
  fixture.noted("start", "welcome")
end

function TestPatchedScripts.test_a_buff_goes_with_the_aura_that_was_patched_out()
  local hero = fixture.start()
  rpg.buff("glow")
  rpg.buff("lamp", { aura = { buff = "glow", radius = 1 } })
  hero:apply("lamp")
  rpg.tick()
  local text = rpg.save()
  fixture.start()
  rpg.buff("glow", { on_finish = fixture.note_finish })
  rpg.buff("lamp")
  rpg.load(text)
  rpg.tick()
  fixture.noted("glow removed")
end

TestBadSaves = {}

function TestBadSaves.test_each_flaw_is_named_and_changes_nothing()
  local hero = fixture.start()
  local text = rpg.save()
  hero.hp = 7
  local before = rpg.checksum()
  for _, case in ipairs({
    { "", "empty" },
    { text:sub(1, #text // 2), "truncated" },
    { "return {}", "not a save" },
    { '{ "name": "a package" }', "not a save" },
    { "\255\254{\0", "UTF-16" },
    { '{ "a": ' .. ("["):rep(100000), "maximum parsing depth" },
    { text:gsub('"version": 2', '"version": 3'), "newer release" },
    { text:gsub('"tick_rate": 1', '"tick_rate": 30'), "tick rate of 30" },
    { text:gsub('"hp": 100', '"hp": "full"'), "entities[0].values.hp: it must be a number" },
    { text:gsub('"tick":', '"tock":'), "tock: no such key" },
    { text:gsub('"last_id": 1', '"last_id": 0'), "entities[1].id" },
  }) do
    fixture.raises(function() rpg.load(case[1]) end, case[2])
    lu.assertEquals({ rpg.checksum(), hero.hp }, { before, 7 })
  end
  rpg.load("\239\187\191" .. text:gsub("\n", "\r\n\t"):gsub('"tick": 0', '"tick": 0.0'))
  lu.assertEquals(hero.hp, 100)
end
