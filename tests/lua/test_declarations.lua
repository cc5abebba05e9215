-- Declaring names: their order, their namespaces, and looking them up.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local noting, noted, rejects, suggests = fixture.noting, fixture.noted, fixture.rejects, fixture.suggests
local raises = fixture.raises

TestDeclarations = {}

local hero

function TestDeclarations.setUp()
  hero = fixture.start()
end

function TestDeclarations.test_a_name_is_declared_before_a_definition_names_it()
  rejects(function() rpg.stat("s", { base = "later" }) end, "later")
  rejects(function() rpg.resource("r", { max = "later" }) end, "later")
  rejects(function() rpg.buff("b", { modifiers = { { "later", add = 1 } } }) end, "later")
  rejects(function() rpg.buff("b", { period = 1, damage = { amount = 1, type = "later" } }) end, "later")
  rejects(function() rpg.buff("b", { on_later = print }) end, "later")
  rejects(function() rpg.rule("r", { on = "later", run = print }) end, "later")
end

function TestDeclarations.test_buffs_may_name_each_other_in_any_order()
  rpg.buff("first", {
    aura = { buff = "second", radius = 1 },
    modifiers = { { "attack", add = "stacks_of('second')", when = "has('second')" } },
  })
  rpg.buff("second")
  hero:apply("first")
  rpg.tick()
  equals(hero.attack, 11)
end

function TestDeclarations.test_a_late_declaration_applies_to_existing_entities()
  rpg.stat("armor", { base = "attack * 2" })
  rpg.flag("mortal", { base = true })
  rpg.resource("mana", { max = "armor" })
  rpg.resource("rage", { max = 10, start = 1, regen = 2 })
  rpg.var("gold", 5)
  rpg.trait("strong", { each = true, modifiers = { { "max_hp", add = 1 } } })
  equals({ hero.armor, hero.mortal, hero.mana, hero.rage, hero.gold, hero.max_hp }, { 20, true, 20, 1, 5, 101 })
  rpg.tick()
  equals(hero.rage, 3)
end

function TestDeclarations.test_names_are_utf8_everywhere()
  rpg.var("金币", 3)
  rpg.event("敲门")
  rpg.buff("燃烧", { tags = { "减益.火" }, params = { ["强度"] = 2 }, modifiers = { { "attack", add = "强度*金币" } } })
  rpg.rule("规则", { on = "敲门", when = "has('减益')", run = noting("heard") })
  hero:apply("燃烧")
  hero:emit("敲门")
  rpg.tick()
  equals(hero.attack, 16)
  noted("heard")
end

local definers = {
  stat = {}, flag = {}, resource = {}, var = 0, damage_type = {}, event = false, buff = {}, trait = {},
  item = { slot = "hand" }, affix = { kind = "prefix" }, archetype = {}, rule = { run = function() end },
}

local function define(kind, name)
  return fixture.here(), rpg[kind](name, definers[kind] or nil)
end

function TestDeclarations.test_defining_a_name_twice_gives_both_places()
  for kind, options in pairs(definers) do
    local name = "twice_" .. kind
    local first_place = define(kind, name)
    rejects(function() rpg[kind](name, options or nil) end, name, first_place)
  end
end

function TestDeclarations.test_stats_flags_resources_and_variables_share_a_namespace()
  for _, kind in ipairs({ "stat", "flag", "resource", "var" }) do
    for _, taken in ipairs({ "attack", "stunned", "hp", "up" }) do
      raises(function() define(kind, taken) end, taken, "fixture.lua:")
    end
  end
end

function TestDeclarations.test_every_other_kind_has_a_namespace_of_its_own()
  for _, kind in ipairs({ "damage_type", "event", "buff", "trait", "item", "affix", "archetype", "rule" }) do
    define(kind, "attack")
    lu.assertNotNil(rpg.definition(kind, "attack"))
  end
  equals(hero.attack, 10)
end

function TestDeclarations.test_a_value_may_not_take_a_reserved_name()
  local reserved = [[
    id name valid alive team x y z data tags archetype traits buffs items source target world amount remaining
    eval set_base base watch modify get explain is distance revive despawn take_damage heal grant revoke apply buff
    has stacks remove_buff dispel clear_buffs equip unequip item emit emit_after chase stop_chase]]
  for name in reserved:gmatch("%S+") do
    for _, kind in ipairs({ "stat", "flag", "resource", "var" }) do
      raises(function() define(kind, name) end, "'" .. name .. "'")
    end
  end
end

function TestDeclarations.test_a_declared_name_wins_over_a_later_method()
  for value, name in ipairs({ "equipment", "add_tag", "remove_tag" }) do
    rpg.var(name, value)
    equals(hero[name], value)
  end
end

function TestDeclarations.test_a_param_may_not_take_a_name_declared_before_it()
  rejects(function() rpg.buff("b", { params = { attack = 1 } }) end, "attack")
  rejects(function() rpg.trait("t", { params = { hp = 1 } }) end, "hp")
  rejects(function() rpg.affix("a", { kind = "prefix", params = { up = { 1, 2 } } }) end, "up")
end

function TestDeclarations.test_a_param_keeps_its_meaning_when_its_name_is_declared_later()
  rpg.buff("b", { params = { power = 2 }, modifiers = { { "attack", add = "power" } } })
  rpg.stat("power", { base = 50 })
  hero:apply("b")
  equals(hero.attack, 12)
end

function TestDeclarations.test_only_one_resource_is_life()
  rejects(function() rpg.resource("soul", { max = 5, life = true }) end, "life")
end

function TestDeclarations.test_a_failed_definition_leaves_its_name_free()
  rejects(function() rpg.stat("s", { base = 1, max = "nothing" }) end, "nothing")
  rejects(function() rpg.trait("t", { each = true, on_start = noting("start"), period = "nothing" }) end, "nothing")
  rejects(function() rpg.rule("r", { when = { "true", "nothing" }, run = noting("run") }) end, "nothing")
  rpg.tick()
  noted()
  rpg.stat("s", { base = 2 })
  rpg.trait("t")
  rpg.rule("r", { run = noting("second") })
  rpg.tick()
  equals(hero.s, 2)
  noted("second")
end

function TestDeclarations.test_definitions_lists_names_in_order()
  equals(rpg.definitions("stat"), { "max_hp", "attack" })
  equals({ rpg.definitions("flag"), rpg.definitions("resource") }, { { "stunned" }, { "hp" } })
  for _, kind in ipairs({ "buff", "trait", "item", "affix", "archetype", "rule" }) do
    define(kind, "zeta")
    define(kind, "alpha")
    equals(rpg.definitions(kind), { "zeta", "alpha" })
  end
  suggests(function() rpg.definitions("buf") end, "buf", "buff")
end

function TestDeclarations.test_definition_gives_a_copy_of_the_options_as_given()
  local options = { duration = "attack / 2", tags = { "debuff" }, on_start = print }
  rpg.buff("b", options)
  options.tags[1] = "changed by the caller"
  rpg.definition("buff", "b").tags[1] = "changed by a reader"
  equals(rpg.definition("buff", "b"), { duration = "attack / 2", tags = { "debuff" }, on_start = print })
  equals(rpg.definition("stat", "max_hp"), { base = 100, min = 1 })
  equals(rpg.definition("flag", "stunned"), {})
  lu.assertNil(rpg.definition("buff", "absent"))
end
