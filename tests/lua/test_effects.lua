-- What buffs, traits, items and affixes have in common. Each test runs once for each kind.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, rejects = fixture.note, fixture.noting, fixture.noted, fixture.rejects
local refused = fixture.refused

TestEffects = {}

local hero

function TestEffects.setUp()
  hero = fixture.start()
end

--- For each kind: defines an effect "it", and returns functions that put it on the hero and take it off.
local kinds = {
  buff = function(options)
    rpg.buff("it", options)
    return function() hero:apply("it") end, function() hero:remove_buff("it") end
  end,
  trait = function(options)
    rpg.trait("it", options)
    return function() hero:grant("it") end, function() hero:revoke("it") end
  end,
  item = function(options)
    rpg.item("it", options)
    return function() hero:equip(rpg.make("it"), "hand") end, function() hero:unequip("hand") end
  end,
  affix = function(options)
    rpg.item("ring", { slot = "hand" })
    rpg.affix("it", options)
    return function() hero:equip(rpg.make("ring", { affixes = { "it" } })) end, function() hero:unequip("hand") end
  end,
}

--- Runs `check(take_off)` in a new world for each kind, with such an effect on the hero.
local function for_each_kind(options, check)
  for kind, define in pairs(kinds) do
    hero = fixture.start()
    rpg.buff("inspired")
    local put_on, take_off = define(options)
    put_on()
    local passed, failure = pcall(check, take_off)
    if not passed then
      error(("%s (as a %s)"):format(failure, kind), 0)
    end
  end
end

function TestEffects.test_modifiers_are_in_force_from_before_on_start_until_before_on_finish()
  local function report() note(hero.attack) end
  for_each_kind({ modifiers = { { "attack", add = 5 } }, on_start = report, on_finish = report }, function(take_off)
    take_off()
    take_off()
    noted("15", "10")
  end)
end

function TestEffects.test_self_has_its_name_owner_data_and_validity()
  for_each_kind({
    on_start = function(self) self.data.word = "kept"; note(self.name, self.owner.name, self.valid) end,
    on_finish = function(self) note(self.name, self.owner.name, self.valid, self.data.word) end,
  }, function(take_off)
    take_off()
    noted("it hero true", "it hero false kept")
  end)
end

function TestEffects.test_params_are_read_only_and_set_params_changes_them()
  local effect
  for_each_kind({
    params = { a = 1, b = 2 }, modifiers = { { "attack", add = "a + b" } }, on_start = function(self) effect = self end,
  }, function()
    rejects(function() effect.params.a = 5 end, "set_params")
    equals(hero.attack, 13)
    effect:set_params({ a = 5 })
    equals({ effect.params.a, effect.params.b, hero.attack }, { 5, 2, 17 })
  end)
end

function TestEffects.test_a_hook_runs_inside_the_call_and_only_for_its_owner()
  for_each_kind({ on_ping = function(self, ev) note(self.name, ev.word) end }, function(take_off)
    hero:emit("ping", { word = "hello" })
    noted("it hello")
    rpg.spawn("other"):emit("ping")
    take_off()
    hero:emit("ping")
    noted()
  end)
end

function TestEffects.test_watch_hears_the_owner_while_the_effect_lasts()
  for_each_kind({ watch = { hp = function(self, new, old) note(self.name, new, old) end } }, function(take_off)
    hero.hp = 50
    take_off()
    hero.hp = 40
    noted("it 50 100")
  end)
end

function TestEffects.test_nothing_of_an_effect_runs_before_on_start_or_after_on_finish()
  for_each_kind({
    modifiers = { { "attack", add = 5 } },
    watch = { attack = function(_, new) if new == 10 then note("watched its own end") end end },
    on_start = noting("start"), on_ping = noting("ping"),
    on_finish = function() hero:emit("ping"); note("finish") end,
  }, function(take_off)
    take_off()
    noted("start", "finish")
  end)
end

function TestEffects.test_rules_run_on_the_owner_with_self()
  local rule = { on = "ping", run = function(e, ev, self) note(e.name, ev.word, self.name) end }
  for_each_kind({ rules = { rule } }, function()
    hero:emit("ping", { word = "mine" })
    rpg.spawn("other"):emit("ping", { word = "not mine" })
    rpg.tick()
    noted("hero mine it")
  end)
end

function TestEffects.test_runs_and_queued_triggers_end_with_the_effect()
  local rule = { on = "ping", run = function() note("start"); rpg.wait(2); note("end") end }
  for_each_kind({ rules = { rule } }, function(take_off)
    hero:emit("ping")
    rpg.tick()
    hero:emit("ping")
    take_off()
    rpg.tick(5)
    noted("start")
  end)
end

function TestEffects.test_a_shield_absorbs()
  for_each_kind({ shield = 4 }, function() equals(hero:take_damage(10), 6) end)
end

function TestEffects.test_when_makes_an_effect_dormant()
  for_each_kind({
    when = "up", modifiers = { { "attack", add = 5 } }, on_ping = noting("ping"),
    on_start = function(self) note("start", self.active) end,
    on_activate = noting("activate"), on_deactivate = noting("deactivate"),
  }, function()
    hero:emit("ping")
    equals(hero.attack, 10)
    hero.up = true
    hero:emit("ping")
    equals(hero.attack, 15)
    hero.up = false
    equals(hero.attack, 10)
    noted("start false", "activate", "ping", "deactivate")
  end)
end

function TestEffects.test_immune_refuses_buffs()
  for_each_kind({ immune = { "debuff" } }, function(take_off)
    rpg.buff("stun", { tags = { "debuff.stun" } })
    refused("immune", hero:apply("stun"))
    take_off()
    equals(hero:apply("stun").valid, true)
  end)
end

function TestEffects.test_a_period_damages_heals_and_ticks()
  local options = { period = 2, damage = { amount = 5 }, heal = 1, on_tick = function() note(rpg.now(), hero.hp) end }
  for_each_kind(options, function(take_off)
    rpg.tick(5)
    take_off()
    rpg.tick(5)
    noted("2 96", "4 92")
  end)
end

function TestEffects.test_an_aura_grants_its_buff()
  for_each_kind({ aura = { buff = "inspired", radius = 1 } }, function(take_off)
    local ally = rpg.spawn("ally")
    rpg.tick()
    equals(ally:buff("inspired").source, hero)
    take_off()
    equals(ally:has("inspired"), false)
  end)
end

function TestEffects.test_tags_are_a_set_on_self()
  for_each_kind({ tags = { "magic.fire" }, on_start = function(self) note(self.tags["magic.fire"]) end }, function()
    noted("true")
  end)
end

function TestEffects.test_source_is_captured_in_a_buff_and_the_live_owner_elsewhere()
  for_each_kind({ modifiers = { { "max_hp", add = "source.attack" } } }, function()
    hero:set_base("attack", 20)
    equals(hero.max_hp, #hero:buffs() == 1 and 110 or 120)
  end)
end
