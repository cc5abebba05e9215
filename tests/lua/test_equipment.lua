-- Making, rolling, describing and equipping items.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local names, rejects = fixture.names, fixture.rejects

TestEquipment = {}

local hero

function TestEquipment.setUp()
  hero = fixture.start()
  rpg.item("sword", {
    slot = "hand", tags = { "weapon.sword" }, modifiers = { { "attack", add = 8 } }, on_finish = note_finish,
  })
end

local function sword_with(...)
  return rpg.make("sword", { affixes = { ... } })
end

--- The set of values that a range gives in many rolls.
local function rolled_values(name, range)
  rpg.affix(name, { kind = "prefix", params = { n = range } })
  local seen = {}
  for _ = 1, 300 do
    seen[sword_with(name).affixes[1].params.n] = true
  end
  return seen
end

--- The sorted names of the affixes on a roll.
local function roll(base, options)
  local drawn = names(rpg.roll(base, options).affixes)
  table.sort(drawn)
  return drawn
end

function TestEquipment.test_an_item_is_plain_data()
  rpg.affix("Heavy", { kind = "prefix", params = { given = { 1, 9 }, rolled = { 4, 4 } } })
  local item = rpg.make("sword", { level = 20, affixes = { { name = "Heavy", params = { given = 14 } } } })
  equals(item, { base = "sword", level = 20, affixes = { { name = "Heavy", params = { given = 14, rolled = 4 } } } })
  lu.assertNil(getmetatable(item))
  equals(rpg.make("sword"), { base = "sword", level = 1, affixes = {} })
end

function TestEquipment.test_a_table_written_by_hand_is_an_item()
  rpg.affix("Heavy", { kind = "prefix", params = { n = { 1, 9 } }, modifiers = { { "attack", add = "n" } } })
  hero:equip({ base = "sword", level = 1, affixes = { { name = "Heavy", params = { n = 3 } } } })
  equals(hero.attack, 21)
end

function TestEquipment.test_ranges_include_both_ends_and_go_by_step()
  equals(rolled_values("whole", { -1, 1 }), { [-1] = true, [0] = true, [1] = true })
  equals(rolled_values("fraction", { 0.98, 1 }), { [0.98] = true, [0.99] = true, [1] = true })
  equals(rolled_values("stepped", { 10, 20, step = 5 }), { [10] = true, [15] = true, [20] = true })
  equals(rolled_values("fixed", 7), { [7] = true })
end

function TestEquipment.test_a_range_must_make_sense()
  rejects(function() rpg.affix("a", { params = { n = { 5, 1 } } }) end)
  rejects(function() rpg.affix("a", { params = { n = { 1, 5, step = 0 } } }) end, "step")
  rejects(function() rpg.affix("a", { params = { n = { 1 } } }) end)
  rejects(function() rpg.affix("a", { weight = -1 }) end, "weight")
end

function TestEquipment.test_the_levels_of_an_affix_include_both_ends()
  rpg.affix("middling", { kind = "prefix", level = 10, max_level = 20 })
  for level, count in pairs({ [9] = 0, [10] = 1, [20] = 1, [21] = 0 }) do
    local item = rpg.roll("sword", { level = level, affixes = 1 })
    equals({ item.base, item.level, #item.affixes }, { "sword", level, count })
  end
  equals(rpg.roll("sword", { affixes = 1 }), { base = "sword", level = 1, affixes = {} })
end

function TestEquipment.test_an_affix_is_its_own_group_by_default()
  rpg.affix("a", { kind = "prefix" })
  rpg.affix("b", { kind = "prefix" })
  equals(roll("sword", { affixes = 6 }), { "a", "b" })
  equals({ #roll("sword", { affixes = 1 }), #roll("sword", { affixes = 0 }) }, { 1, 0 })
end

function TestEquipment.test_a_group_spans_prefixes_and_suffixes()
  rpg.affix("a", { kind = "prefix", group = "g" })
  rpg.affix("b", { kind = "suffix", group = "g" })
  equals(#roll("sword", { affixes = 2 }), 1)
end

function TestEquipment.test_a_roll_keeps_within_the_prefix_and_suffix_limits()
  rpg.item("charm", { slot = "neck", max_prefixes = 0, max_suffixes = 1 })
  for index = 1, 5 do
    rpg.affix("p" .. index) -- a prefix by default
    rpg.affix("s" .. index, { kind = "suffix" })
  end
  lu.assertStrMatches(table.concat(roll("sword", { affixes = 10 })), "p.p.p.s.s.s.")
  lu.assertStrMatches(table.concat(roll("charm", { affixes = 10 })), "s.")
end

function TestEquipment.test_the_first_tag_that_the_item_has_decides_the_weight()
  rpg.affix("by parent", { weight = { { "ring", 0 }, { "weapon", 1 }, { "weapon.sword", 0 } } })
  rpg.affix("forbidden", { weight = { { "weapon.sword", 0 }, { "weapon", 1000 } } })
  rpg.affix("no match", { weight = { { "ring", 1000 } } })
  rpg.affix("weightless", { weight = 0 })
  equals(roll("sword", { affixes = 3 }), { "by parent" })
end

function TestEquipment.test_the_default_weight_is_100()
  rpg.affix("default")
  rpg.affix("explicit", { weight = 100 })
  local defaults = 0
  for _ = 1, 1600 do
    defaults = defaults + (roll("sword", { affixes = 1 })[1] == "default" and 1 or 0)
  end
  lu.assertAlmostEquals(defaults, 800, 100) -- five standard deviations
end

function TestEquipment.test_describe_fills_in_a_line_for_each_affix()
  rpg.affix("Swift", { params = { life = { 14, 14 }, haste = 0.07 }, text = "+{life} life, {haste * 100}% faster" })
  rpg.affix("Exact", { params = { n = 2.26 }, text = "{n} is about {n:.1f}, {n * 0:.2f}" })
  equals(rpg.describe(sword_with("Swift", "Exact")), { "+14 life, 7% faster", "2.26 is about 2.3, 0.00" })
  equals(rpg.describe(sword_with()), {})
end

function TestEquipment.test_equip_returns_the_item_it_displaced()
  local first, second = sword_with(), sword_with()
  lu.assertNil(hero:equip(first))
  lu.assertIs(hero:equip(second), first)
  lu.assertIs(hero:item("hand"), second)
  noted("sword unequipped")
  equals(hero.attack, 18)
end

function TestEquipment.test_a_slot_may_be_given_and_may_be_empty()
  local main, spare = sword_with(), rpg.make("sword", { level = 2 })
  hero:equip(main)
  hero:equip(spare, "back")
  equals({ hero:equipment(), hero.attack }, { { hand = main, back = spare }, 26 })
  lu.assertIs(hero:unequip("back"), spare)
  equals({ hero:unequip("back"), hero:item("back"), (hero:item("nowhere")) }, {})
end

function TestEquipment.test_an_item_without_a_slot_needs_one_given()
  rpg.item("pebble")
  rejects(function() hero:equip(rpg.make("pebble")) end, "slot")
end

function TestEquipment.test_death_clears_and_dispels_leave_equipment()
  hero:equip(sword_with())
  equals({ hero:buffs(), hero:dispel("weapon"), hero:clear_buffs() }, { {}, 0, 0 })
  hero.hp = 0
  equals(hero.attack, 18)
  noted()
end

function TestEquipment.test_the_item_is_read_when_equipped()
  rpg.affix("Heavy", { params = { n = 1 }, modifiers = { { "attack", add = "n" } } })
  local item = sword_with("Heavy")
  hero:equip(item)
  item.affixes[1].params.n = 50
  equals(hero.attack, 19)
  hero:equip(item)
  equals(hero.attack, 68)
end

function TestEquipment.test_its_effects_have_the_item_and_the_slot()
  local item
  local function describe(self, reason) note(self.name, rawequal(self.item, item), self.slot, reason) end
  rpg.item("ring", { slot = "finger", on_start = describe })
  rpg.affix("Heavy", { on_start = describe, on_finish = describe })
  item = rpg.make("ring", { affixes = { "Heavy" } })
  hero:equip(item, "toe")
  hero:unequip("toe")
  noted("ring true toe nil", "Heavy true toe nil", "Heavy true toe unequipped")
end

function TestEquipment.test_equipped_and_unequipped_carry_the_item_and_the_slot()
  for _, event in ipairs({ "equipped", "unequipped" }) do
    rpg.rule(event, { on = event, run = function(e, ev) note(event, e.name, ev.item.level, ev.slot) end })
  end
  hero:equip(rpg.make("sword", { level = 1 }))
  hero:equip(rpg.make("sword", { level = 2 }))
  rpg.tick()
  noted("sword unequipped", "equipped hero 1 hand", "unequipped hero 1 hand", "equipped hero 2 hand")
end

function TestEquipment.test_item_scope_scales_what_base_and_affixes_add()
  rpg.affix("Sharp", { modifiers = { { "attack", add = 2 } } })
  rpg.affix("Heavy", { modifiers = { { "attack", inc = 0.2, scope = "item" }, { "max_hp", inc = 1, scope = "item" } } })
  rpg.affix("Cruel", { modifiers = { { "attack", inc = 0.3, more = 1, scope = "item" } } })
  hero:equip(sword_with("Sharp", "Heavy", "Cruel"))
  hero:modify({ "attack", add = 10, inc = 1 })
  equals({ hero.attack, hero.max_hp }, { 100, 100 }) -- (10 + 10 + 10 x 1.5 x 2) x 2
end

function TestEquipment.test_item_scope_is_for_inc_and_more_on_items()
  rejects(function() rpg.affix("a", { modifiers = { { "attack", add = 1, scope = "item" } } }) end, "scope")
  rejects(function() rpg.buff("b", { modifiers = { { "attack", inc = 1, scope = "item" } } }) end, "scope")
end

function TestEquipment.test_an_affix_may_unequip_its_item_as_it_starts()
  rpg.affix("Slippery", { on_start = function(self) hero:unequip(self.slot) end })
  rpg.affix("Heavy", { modifiers = { { "attack", add = 1 } } })
  hero:equip(sword_with("Slippery", "Heavy"))
  equals({ hero:equipment(), hero.attack }, { {}, 10 })
end

function TestEquipment.test_a_slot_holds_one_item_though_on_finish_equips_another()
  rpg.item("cursed", { slot = "hand", on_finish = function() hero:equip(sword_with()) end })
  hero:equip(rpg.make("cursed"))
  hero:equip(sword_with())
  equals(hero.attack, 18)
  hero:unequip("hand")
  equals({ hero:equipment(), hero.attack }, { {}, 10 })
end

function TestEquipment.test_on_finish_may_despawn_the_owner_in_a_swap()
  rpg.item("cursed", { slot = "hand", on_finish = function() hero:despawn() end })
  rpg.item("late", { slot = "hand", on_start = noting("late") })
  hero:equip(rpg.make("cursed"))
  hero:equip(rpg.make("late"))
  equals(hero.valid, false)
  noted()
end
