-- Modifiers: their operations, cycles, and explanations.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local apply_all, rejects = fixture.apply_all, fixture.rejects

TestModifiers = {}

local hero

function TestModifiers.setUp()
  hero = fixture.start()
  rpg.stat("armor", { base = 100, tags = { "defence" } })
end

function TestModifiers.test_base_replaces_the_base_and_one_wins()
  hero:modify({ "attack", base = 20, add = 1 })
  local high = hero:modify({ "attack", base = 30, priority = 1 })
  local newest = hero:modify({ "attack", base = 40 })
  equals({ hero.attack, hero:base("attack") }, { 31, 10 })
  high:remove()
  equals(hero.attack, 41)
  newest:remove()
  equals(hero.attack, 21)
end

function TestModifiers.test_a_negative_priority_loses_to_the_default()
  hero:modify({ "attack", set = 1 })
  hero:modify({ "attack", set = 2, priority = -1 })
  equals(hero.attack, 1)
end

function TestModifiers.test_inc_is_summed_before_it_is_floored_at_zero()
  hero:modify({ "armor", inc = -1.5, final = 3 })
  equals(hero.armor, 3)
  hero:modify({ "armor", inc = 0.75, final = 4 })
  equals(hero.armor, 32)
end

function TestModifiers.test_a_stat_may_be_negative()
  hero:modify({ "attack", add = -30, inc = 0.5 })
  equals(hero.attack, -30)
end

function TestModifiers.test_more_multiplies_smallest_first()
  hero:set_base("attack", 0.000001)
  hero:modify({ { "attack", more = 9 }, { "attack", more = -0.6 } })
  equals(hero.attack, 0) -- 0.0000004 rounds to 0 before it is multiplied by 10
end

function TestModifiers.test_the_tightest_bounds_hold_and_at_most_comes_last()
  hero:modify({ { "attack", at_least = 30 }, { "attack", at_least = 20 } })
  equals(hero.attack, 30)
  hero:modify({ { "attack", at_most = 15 }, { "attack", at_most = 25 } })
  equals(hero.attack, 15)
end

function TestModifiers.test_the_stats_limits_and_rounding_come_after_set()
  rpg.stat("s", { min = 1.5, max = 7.5, round = "ceil" })
  hero:modify({ "s", set = 100 })
  equals(hero.s, 8)
  hero:modify({ "s", set = -100 })
  equals(hero.s, 2)
end

function TestModifiers.test_part_flat_acts_on_the_base_with_its_adds()
  hero:modify({ { "attack", add = 10, inc = 0.5, final = 1 }, { "attack", part = "flat", more = 1 } })
  equals({ hero.attack, hero:eval("flat('attack')") }, { 61, 40 })
end

function TestModifiers.test_part_inc_set_replaces_the_sum()
  hero:modify({ { "attack", inc = 5 }, { "attack", part = "inc", set = 0.2 } })
  equals(hero.attack, 12)
end

function TestModifiers.test_part_takes_only_more_and_set()
  rejects(function() hero:modify({ "attack", part = "inc", add = 1 }) end, "part")
end

function TestModifiers.test_the_order_of_arrival_makes_no_difference()
  local modifiers = {
    { "attack", more = 0.333333 }, { "attack", more = -0.142857 }, { "attack", more = 0.777777 },
    { "attack", inc = 0.111111 }, { "attack", add = 9e12 }, { "attack", add = 9e12 }, { "attack", add = -9e12 },
    { "attack", add = -9e12 },
  }
  hero:modify(modifiers)
  for _ = 1, 50 do
    local other = rpg.spawn("other")
    for last = #modifiers, 1, -1 do
      local pick = rpg.random(last)
      modifiers[pick], modifiers[last] = modifiers[last], modifiers[pick]
      other:modify(modifiers[last])
    end
    equals(other.attack, hero.attack)
  end
end

function TestModifiers.test_a_modifier_is_suspended_while_its_when_is_false()
  hero:modify({ "attack", set = 1, when = "up" })
  hero:modify({ "stunned", set = "hp < 50", when = "up" })
  hero.up = true
  equals({ hero.attack, hero.stunned }, { 1, false })
  hero.hp = 1
  equals(hero.stunned, true)
  hero.up = false
  equals({ hero.attack, hero.stunned }, { 10, false })
end

function TestModifiers.test_a_flag_takes_only_a_boolean_set()
  rejects(function() hero:modify({ "stunned", add = 1 }) end, "set")
  rejects(function() hero:modify({ "stunned", set = 1 }) end, "boolean")
  rejects(function() hero:modify({ "attack", set = true }) end, "number")
end

function TestModifiers.test_at_equal_priority_the_value_unlike_the_entitys_base_wins()
  hero:modify({ { "stunned", set = true }, { "stunned", set = false } })
  equals(hero.stunned, true)
  hero:set_base("stunned", true)
  equals(hero.stunned, false)
end

function TestModifiers.test_a_handle_removes_its_whole_list_once()
  local handle = hero:modify({ { "attack", add = 1 }, { tag = "defence", add = 1 } })
  equals({ hero.attack, hero.armor }, { 11, 101 })
  equals(handle:remove(), true)
  hero:modify({ "attack", add = 5 })
  equals({ handle:remove(), hero.attack, hero.armor }, { false, 15, 100 })
end

function TestModifiers.test_a_tag_modifier_counts_once_for_a_stat_that_matches_twice()
  rpg.stat("ward", { tags = { "defence.fire", "defence.cold" } })
  hero:modify({ tag = "defence", add = 1 })
  equals(hero.ward, 1)
end

function TestModifiers.test_a_plain_read_leaves_only_modifiers_out()
  hero:modify({ "attack", add = 5, only = { "fire" } })
  equals({ hero:get("attack", { tags = { "fire" } }), hero.attack, hero:get("attack") }, { 15, 10, 10 })
end

function TestModifiers.test_only_matches_nested_tags()
  hero:modify({ { "attack", add = 5, only = { "fire" } }, { "attack", add = 50, only = { "cold.ice" } } })
  equals(hero:get("attack", { tags = { "fire.blue", "cold" } }), 15)
end

function TestModifiers.test_get_starts_from_the_given_base_even_zero()
  hero:modify({ "attack", add = 1 })
  equals({ hero:get("attack", { base = 0 }), hero.attack }, { 1, 11 })
end

-- From the second such read on, the modifiers come from a cache. An explanation never uses it.
function TestModifiers.test_a_read_from_any_base_is_what_its_explanation_comes_to()
  local operations = {
    { "add" }, { "inc" }, { "more" }, { "more", "flat" }, { "more", "inc" }, { "final" }, { "add" }, { "more" },
    { "base" }, { "at_least" }, { "at_most" }, { "set" }, { "set", "flat" }, { "set", "inc" },
  }
  local function amount() return rpg.random(1, 40) == 1 and 8e12 or rpg.random(-2e6, 9e6) / 1e6 end
  for round = 1, 300 do
    local e, modifiers = rpg.spawn("subject"), {}
    for i = 1, rpg.random(1, 7) do
      local operation = operations[rpg.random(1, i < 5 and 8 or #operations)]
      modifiers[i] = { "attack", [operation[1]] = amount(), part = operation[2], only = "fire" }
    end
    modifiers[#modifiers + 1] = round % 2 == 0 and { "attack", more = amount(), scope = "item" } or nil
    rpg.item("axe " .. round, { slot = "hand", modifiers = modifiers })
    e:equip("axe " .. round)
    for _ = 1, 3 do
      local query = { tags = "fire", base = amount() * (rpg.random(0, 1) * 2 - 1) }
      equals(e:get("attack", query), e:explain("attack", query).value)
    end
  end
end

function TestModifiers.test_a_modifier_may_read_its_own_stat()
  hero:modify({ { "attack", add = "attack" }, { "attack", add = 5 } })
  equals(hero.attack, 30)
end

function TestModifiers.test_a_when_may_read_its_own_stat()
  hero:modify({ "attack", add = 100, when = "attack < 50" })
  equals(hero.attack, 110)
  hero:modify({ "attack", add = 40 })
  equals(hero.attack, 50)
  hero:modify({ "stunned", set = true, when = "not stunned" })
  equals(hero.stunned, true)
end

function TestModifiers.test_a_cycle_of_three_gives_the_same_whichever_is_read_first()
  for _, first in ipairs({ "attack", "armor", "max_hp" }) do
    local other = rpg.spawn("other", { max_hp = 1000 })
    other:modify({ { "attack", add = "armor" }, { "armor", add = "max_hp" }, { "max_hp", add = "attack" } })
    equals(other[first], ({ attack = 110, armor = 1100, max_hp = 1010 })[first])
    equals({ other.attack, other.armor, other.max_hp }, { 110, 1100, 1010 })
  end
end

function TestModifiers.test_a_suspended_modifier_still_closes_a_cycle()
  rpg.stat("poise", { base = 1 })
  hero:modify({ { "attack", add = "armor" }, { "armor", add = "poise" } })
  equals(hero.attack, 111)
  hero:modify({ "poise", add = "attack", when = "up" })
  equals({ hero.attack, hero.armor, hero.poise }, { 110, 101, 1 })
end

function TestModifiers.test_a_cycle_may_pass_through_a_base_formula()
  rpg.stat("power", { base = "attack * 2" })
  hero:modify({ "attack", add = "power" })
  equals({ hero.attack, hero.power }, { 30, 60 })
end

function TestModifiers.test_a_modifier_outside_a_cycle_reads_its_full_values()
  hero:modify({ { "attack", add = "armor" }, { "armor", add = "attack" }, { "max_hp", add = "attack" } })
  equals(hero.max_hp, 210)
  hero:set_base("armor", 0)
  equals({ hero.attack, hero.armor, hero.max_hp }, { 10, 10, 110 })
end

function TestModifiers.test_a_cycle_reads_the_full_value_of_another_cycle()
  hero:modify({ { "armor", add = "armor" }, { "attack", add = "attack + armor" } })
  equals({ hero.armor, hero.attack }, { 200, 220 })
end

function TestModifiers.test_a_tag_modifier_is_in_a_cycle_only_for_the_stat_it_reads()
  rpg.stat("ward", { tags = { "defence" } })
  hero:modify({ tag = "defence", add = "armor / 2" })
  equals({ hero.armor, hero.ward }, { 150, 75 })
end

function TestModifiers.test_explain_gives_the_value_the_base_and_a_line_for_each_operation()
  hero:modify({ "attack", add = "armor / 10", inc = 0.5 }, "training")
  local account = hero:explain("attack")
  equals({ account.value, account.base }, { 30, 10 })
  equals(account.modifiers, {
    { op = "add", value = 10, from = "training", active = true },
    { op = "inc", value = 0.5, from = "training", active = true },
  })
  for _, word in ipairs({ "attack", "30", "training", "\n" }) do
    lu.assertStrContains(tostring(account), word)
  end
end

function TestModifiers.test_explain_names_the_buff_trait_item_or_affix()
  rpg.buff("a buff", { modifiers = { { "attack", add = 1 } } })
  rpg.trait("a trait", { each = true, modifiers = { { "attack", add = 2 } } })
  rpg.item("an item", { slot = "hand", modifiers = { { "attack", add = 3 } } })
  rpg.affix("an affix", { kind = "prefix", modifiers = { { "attack", add = 4 } } })
  hero:apply("a buff")
  hero:equip(rpg.make("an item", { affixes = { "an affix" } }))
  local origins = {}
  for _, line in ipairs(hero:explain("attack").modifiers) do
    origins[line.value] = line.from
  end
  equals(origins, { "a buff", "a trait", "an item", "an affix" })
end

function TestModifiers.test_explain_takes_the_options_of_get_and_names_the_missing_tag()
  hero:modify({ "attack", more = 1, only = { "fire", "spell" } })
  local line = hero:explain("attack", { tags = { "fire" } }).modifiers[1]
  equals(line.active, false)
  lu.assertStrContains(line.why, "spell")
  local account = hero:explain("attack", { tags = { "fire", "spell" }, base = 4 })
  equals({ account.value, account.base, account.modifiers[1].active }, { 8, 4, true })
end

function TestModifiers.test_explain_names_the_buff_that_outranks_a_dormant_one()
  rpg.buff("lesser", { group = "might", strength = 1, modifiers = { { "attack", add = 1 } } })
  rpg.buff("greater", { group = "might", strength = 2 })
  apply_all(hero, "lesser", "greater")
  local line = hero:explain("attack").modifiers[1]
  equals({ line.from, line.active }, { "lesser", false })
  lu.assertStrContains(line.why, "greater")
end

function TestModifiers.test_explain_works_on_a_flag_and_in_a_cycle()
  hero:modify({ { "stunned", set = true }, { "attack", add = "attack" } })
  local flag, cycle = hero:explain("stunned"), hero:explain("attack")
  equals({ flag.value, flag.base, flag.modifiers[1].value }, { true, false, true })
  equals({ cycle.value, cycle.modifiers[1].value }, { 20, 10 })
end
