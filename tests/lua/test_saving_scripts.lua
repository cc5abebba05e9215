-- What scripts keep in a save: handles, keys of every kind, and the path to what cannot be saved.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

-- Each is made in play, and no file has its code.
local function unsavable()
  rpg.checksum() -- ends the loading, in which it would be content
  return load("return")
end

TestKeptByScripts = {}

function TestKeptByScripts.setUp()
  hero = fixture.start()
end

local function save_and_load(options)
  local checksum = rpg.checksum()
  rpg.load(rpg.save(), options)
  if not options then
    lu.assertEquals(rpg.checksum(), checksum)
  end
end

function TestKeptByScripts.test_the_path_names_the_holder_and_each_kind_of_key()
  hero.data[hero] = { [1.5] = { [true] = { [{}] = { f = unsavable() } } } }
  fixture.raises(rpg.save, "cannot save hero (id 1): data[entity 1][1.5][true][?].f is a function")
  hero.data = {}

  rpg.buff("rage")
  hero:apply("rage").data.f = unsavable()
  fixture.raises(rpg.save, "cannot save 'rage' on hero (id 1): data.f is a function")
  hero:remove_buff("rage")

  rpg.item("club", { slot = "hand" })
  hero:equip(rpg.make("club"))
  hero:item("hand").on_swing = unsavable()
  fixture.raises(rpg.save, "cannot save the worn 'club': item.on_swing is a function")
end

function TestKeptByScripts.test_the_first_of_several_flaws_is_the_one_named()
  hero.data = { a = unsavable(), b = unsavable() }
  fixture.raises(rpg.save, "cannot save hero (id 1): data.a is a function")
end

function TestKeptByScripts.test_a_long_path_keeps_its_end()
  local inner = { f = unsavable() }
  for _ = 1, 20 do
    inner = { a = inner }
  end
  hero.data = inner
  fixture.raises(rpg.save, "data..." .. (".a"):rep(12) .. ".f is a function")
end

function TestKeptByScripts.test_fractions_as_keys_go_by_value_and_unsavable_functions_count_for_nothing()
  hero.data = { [0.5] = "a", [-2.5] = "b", [7.25] = "c" }
  local checksum, one, other = rpg.checksum(), unsavable(), unsavable()
  hero.data = { [7.25] = "c", [one] = 1, [-2.5] = "b", [other] = 2, [0.5] = "a" }
  lu.assertEquals(rpg.checksum(), checksum)
  hero.data[one], hero.data[other] = nil, nil
  save_and_load()
  lu.assertEquals(hero.data, { [0.5] = "a", [-2.5] = "b", [7.25] = "c" })
end

function TestKeptByScripts.test_a_finished_buff_keeps_its_source()
  rpg.buff("curse", { on_finish = function(self) self.owner.data.last = self end })
  hero:apply("curse", { source = rpg.spawn("witch") })
  hero:remove_buff("curse")
  save_and_load()
  lu.assertEquals({ hero.data.last.valid, hero.data.last.source }, { false, rpg.find("witch") })
end

function TestKeptByScripts.test_an_items_effect_and_its_wearer_share_one_item()
  rpg.item("club", { slot = "hand", on_start = function(self) self.owner.data.effect = self end })
  hero:equip(rpg.make("club"))
  hero:item("hand").notches = 3
  save_and_load()
  lu.assertIs(hero.data.effect.item, hero:item("hand"))
  lu.assertEquals(hero.data.effect.item.notches, 3)
end

function TestKeptByScripts.test_a_worn_item_that_a_script_has_emptied_is_saved_as_it_is()
  rpg.item("club", { slot = "hand" })
  hero:equip(rpg.make("club"))
  hero:item("hand").affixes = "none"
  save_and_load()
  lu.assertEquals(hero:item("hand").affixes, "none")
end

function TestKeptByScripts.test_affixes_that_are_given_by_name_are_renamed_and_dropped()
  rpg.item("club")
  rpg.affix("weighty")
  hero.data.recipe = { base = "club", affixes = { "gone", "heavy", 7 } }
  save_and_load({ rename = { heavy = "weighty" }, drop = { "gone" } })
  lu.assertEquals(hero.data.recipe.affixes, { "weighty", 7 })
end

function TestKeptByScripts.test_the_outcome_is_kept()
  rpg.stop("won")
  lu.assertStrContains(rpg.save(), '"outcome": "won"')
  save_and_load()
  lu.assertStrContains(rpg.save(), '"outcome": "won"')
end

function TestKeptByScripts.test_a_damaged_value_is_named()
  rpg.buff("curse")
  hero.data = { bytes = "\255", [2.0 ^ 70] = 1, buff = hero:apply("curse") }
  hero:remove_buff("curse")
  local text = rpg.save()
  for _, case in ipairs({
    { '"bytes": "ff"', '"bytes": "f"', "bytes: it must be pairs of hexadecimal digits" },
    { '"float": "%x+"', '"float": "7ff8000000000000"', "entries[0]: its key is not a number" },
    { '"owner": %b{}', '"owner": 1', "owner: it is of the wrong type" },
    { "^.*$", " \n", "the save is empty" },
  }) do
    fixture.raises(function() rpg.load((text:gsub(case[1], case[2]))) end, case[3])
  end
  fixture.raises(function() rpg.load(text, { rename = { curse = ("x"):rep(256) } }) end, "'curse' is too long")
end

TestRulesOfEffectsInSaves = {}

--- A save in which the rule "pulse" of a buff waits, and a world in which the buff has these rules.
local function save_then_patch(...)
  local function define(...)
    hero = fixture.start()
    local rules = {}
    for index, name in ipairs({ ... }) do
      rules[index] = { name = name, on = "ping", on_load = "restart", run = function()
        if rpg.resumed() then fixture.note(name) else rpg.wait(2) end
      end }
    end
    rpg.buff("charm", { rules = rules })
  end
  define("pulse")
  hero:apply("charm")
  hero:emit("ping")
  rpg.tick()
  local text = rpg.save()
  define(...)
  return text
end

function TestRulesOfEffectsInSaves.test_a_rule_is_found_by_its_name_wherever_it_now_stands()
  rpg.load(save_then_patch("other", "pulse"))
  rpg.tick(3)
  fixture.noted("pulse")
end

function TestRulesOfEffectsInSaves.test_a_rule_that_is_missing_can_be_renamed_or_dropped()
  local text = save_then_patch("other", "beat")
  fixture.raises(function() rpg.load(text) end, "rule 'pulse'")
  rpg.load(text, { drop = { "pulse" } })
  rpg.tick(3)
  fixture.noted()
  rpg.load(text, { rename = { pulse = "beat" } })
  rpg.tick(3)
  fixture.noted("beat")
end
