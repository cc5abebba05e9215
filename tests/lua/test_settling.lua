-- One call, one change: watchers, and resources that follow their maximum.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, apply_all = fixture.note, fixture.noting, fixture.noted, fixture.apply_all
local reported = fixture.reported

TestSettling = {}

local hero

function TestSettling.setUp()
  hero = fixture.start()
end

local function watch(entity, ...)
  for _, name in ipairs({ ... }) do
    entity:watch(name, function(new, old) note(name, new, old) end)
  end
end

function TestSettling.test_every_kind_of_value_can_be_watched()
  watch(hero, "attack", "stunned", "hp", "up")
  hero:set_base("attack", 11)
  hero:modify({ "stunned", set = true })
  hero.hp = 5
  hero.up = true
  noted("attack 11 10", "stunned true false", "hp 5 100", "up true false")
end

function TestSettling.test_a_watcher_hears_only_real_changes_of_its_own_entity()
  watch(hero, "attack", "hp", "up")
  hero.hp, hero.up = 500, false
  hero:modify({ { "attack", add = 5 }, { "attack", add = -5 } })
  rpg.spawn("other").hp = 1
  noted()
end

function TestSettling.test_a_watcher_hears_changes_that_come_from_the_world_or_from_time()
  rpg.stat("light", { base = "pick(world.up, 1, 0)" })
  rpg.resource("mana", { max = 2, start = 0, regen = 1 })
  watch(hero, "light", "mana")
  rpg.world.up = true
  noted("light 1 0")
  rpg.tick(5)
  noted("mana 1 0", "mana 2 1")
end

function TestSettling.test_watchers_run_in_the_order_the_values_were_declared()
  watch(hero, "stunned", "hp", "attack", "max_hp")
  hero:modify({ { "stunned", set = true }, { "attack", add = 1 }, { "max_hp", add = -10 } })
  noted("max_hp 90 100", "attack 11 10", "hp 90 100", "stunned true false")
end

function TestSettling.test_resources_have_followed_when_watchers_run()
  hero:watch("max_hp", function() note(hero.hp) end)
  hero:set_base("max_hp", 40)
  noted("40")
end

function TestSettling.test_a_watcher_removed_by_an_earlier_one_is_not_called()
  local first, second
  first = hero:watch("hp", function() note("first", first:remove(), second:remove(), second:remove()) end)
  second = hero:watch("hp", noting("second"))
  hero.hp = 1
  hero.hp = 2
  noted("first true true false")
end

function TestSettling.test_a_watcher_added_by_a_watcher_hears_only_later_changes()
  hero:watch("hp", function(new) if new == 1 then watch(hero, "hp") end end)
  hero.hp = 1
  hero.hp = 2
  noted("hp 2 1")
end

function TestSettling.test_what_a_watcher_changes_is_heard_before_the_call_returns()
  watch(hero, "attack")
  hero:watch("up", function() hero:set_base("attack", 1) end)
  hero.up = true
  noted("attack 1 10")
end

function TestSettling.test_a_watcher_that_despawns_its_entity_is_the_last()
  hero:watch("attack", function() hero:despawn() end)
  watch(hero, "attack", "stunned")
  hero:modify({ { "attack", add = 1 }, { "stunned", set = true } })
  equals(hero.valid, false)
  noted()
end

function TestSettling.test_a_dispel_or_a_clear_settles_once()
  rpg.buff("bonus", { instances = "many", tags = { "magic" }, modifiers = { { "attack", add = 1 } } })
  apply_all(hero, "bonus", "bonus", "bonus", "bonus", "bonus", "bonus")
  watch(hero, "attack")
  hero:dispel("magic", 2)
  hero:clear_buffs()
  noted("attack 14 16", "attack 10 14")
end

function TestSettling.test_a_refresh_settles_once()
  rpg.buff("vigour", { max_stacks = 2, params = { n = 50 }, modifiers = { { "max_hp", add = "n * stacks" } } })
  hero:apply("vigour")
  hero.hp = 150
  watch(hero, "max_hp", "hp")
  hero:apply("vigour", { params = { n = 25 } })
  noted()
end

function TestSettling.test_a_stat_is_fresh_in_a_hook_but_its_resource_waits()
  rpg.buff("frail", { modifiers = { { "max_hp", add = -60 } }, on_start = function() note(hero.max_hp, hero.hp) end })
  hero:apply("frail")
  noted("40 100")
  equals(hero.hp, 40)
end

function TestSettling.test_what_hooks_change_on_the_entity_settles_with_the_call()
  rpg.buff("second", { modifiers = { { "max_hp", add = 50 } } })
  rpg.buff("first", { modifiers = { { "max_hp", add = 50 } }, on_finish = function() hero:apply("second") end })
  hero:apply("first")
  hero.hp = 150
  watch(hero, "max_hp", "hp")
  hero:remove_buff("first")
  equals(hero.hp, 150)
  noted()
end

function TestSettling.test_what_hooks_change_on_another_entity_settles_at_once()
  local other = rpg.spawn("other")
  watch(other, "hp")
  rpg.buff("curse", { on_start = function() other:set_base("max_hp", 5); note("returned") end })
  hero:apply("curse")
  noted("hp 5 100", "returned")
end

function TestSettling.test_a_hit_settles_after_its_hooks()
  rpg.trait("mending", { each = true, on_took_damage = function() hero:heal(5); note("hook") end })
  watch(hero, "hp")
  hero:take_damage(20)
  noted("hook", "hp 85 100")
end

function TestSettling.test_a_resource_follows_once_and_is_clamped_once_more()
  hero:modify({ "max_hp", add = -30, when = "hp < 90" })
  hero:modify({ "max_hp", add = -20 })
  equals({ hero.max_hp, hero.hp }, { 50, 50 })
end

function TestSettling.test_a_maximum_that_keeps_moving_is_a_loop_error()
  hero:modify({ "max_hp", set = "hp - 1" })
  reported("loop", "hp")
  equals(hero.hp, 98)
end

--- Leaves `hp` at 98, above a maximum of 97.
local function overfill()
  local cause = hero:modify({ "max_hp", set = "hp - 1" })
  reported("loop", "hp")
  return cause
end

function TestSettling.test_what_it_leaves_overfull_stays_so_while_the_maximum_stands_still()
  rpg.buff("idle", {})
  hero:modify({ "max_hp", add = "stacks_of('idle')" })
  overfill()
  for _, change in ipairs({ function() hero:apply("idle") end, function() hero:set_base("max_hp", 7) end,
    function() rpg.load((rpg.save())) end, function() hero:clear_buffs() end }) do
    change()
    equals({ hero.hp, hero.max_hp, rpg.errors() }, { 98, 97, {} })
  end
end

function TestSettling.test_and_is_loaded_as_it_was_unless_the_maximum_has_changed()
  overfill()
  local save, checksum = rpg.save(), rpg.checksum()
  rpg.load(save)
  equals(rpg.checksum(), checksum)
  rpg.load((save:gsub("hp %- 1", "60")))
  equals({ hero.hp, hero.max_hp }, { 60, 60 })
  fixture.raises(function() rpg.load((save:gsub('("overfull".-)97', "%1-97"))) end, "overfull.hp", "below 0")
end

function TestSettling.test_and_comes_within_it_when_it_moves()
  overfill():remove()
  equals({ hero.hp, hero.max_hp }, { 98, 100 })
end

function TestSettling.test_and_is_not_filled_further_against_a_passing_maximum()
  rpg.buff("surge", { on_start = function()
    local boost = hero:modify({ "max_hp", set = 500 })
    hero.hp = 400
    note(hero.hp)
    boost:remove()
  end })
  hero:modify({ "max_hp", set = "pick(hp == 100, 99, pick(hp == 99, 98, 97))" })
  reported("loop", "hp")
  equals({ hero.hp, hero.max_hp }, { 98, 97 })
  hero:apply("surge")
  noted("400")
  equals({ hero.hp, hero.max_hp }, { 97, 97 })
end

function TestSettling.test_effects_that_switch_one_another_for_ever_are_loaded_as_they_were_left()
  for count = 1, 6 do
    hero = fixture.start()
    for i = 1, count do
      rpg.stat("lit" .. i)
    end
    rpg.resource("heat", { max = "100 + 10 * lit1", on_max_change = "shift" })
    for i = 1, count do
      rpg.buff("lamp" .. i, { when = i == count and "lit1 == 0" or "lit" .. i + 1 .. " == 1", duration = 9, period = 2,
        on_tick = noting("tick"), modifiers = { { "lit" .. i, add = 1 } } })
      hero:apply("lamp" .. i)
    end
    reported("loop", "switching")
    rpg.tick()
    local save = rpg.save()
    rpg.load(save)
    equals({ rpg.save(), rpg.errors() }, { save, {} })
  end
end

--- Leaves "lamp" dormant while its `when` holds, or the reverse: only its hooks keep it switching.
local function flicker(starts_lit)
  hero = fixture.start()
  rpg.var("lit", starts_lit)
  rpg.var("flickers", false)
  local function flip(self)
    if self.owner.flickers then self.owner.lit = not self.owner.lit end
  end
  rpg.buff("lamp", { when = "lit", modifiers = { { "attack", add = 1 } }, on_activate = flip, on_deactivate = flip })
  hero:apply("lamp")
  hero.flickers = true
  hero.lit = not starts_lit
  reported("loop", "switching")
  equals({ hero.lit, hero:buff("lamp").active }, { not starts_lit, starts_lit })
end

function TestSettling.test_a_load_does_not_settle_what_a_loop_left_unsettled()
  for _, starts_lit in ipairs({ false, true }) do
    flicker(starts_lit)
    local checksum = rpg.checksum()
    for _ = 1, 2 do
      rpg.load((rpg.save()))
      equals({ hero:buff("lamp").active, hero.attack }, { starts_lit, starts_lit and 11 or 10 })
      equals(rpg.checksum(), checksum)
    end
  end
end

function TestSettling.test_it_settles_when_its_input_next_changes()
  flicker(false)
  rpg.load((rpg.save()))
  hero.flickers = false
  hero.lit = false
  lu.assertNotStrContains(rpg.save(), "unsettled")
  hero.lit = true
  equals(hero.attack, 11)
end

function TestSettling.test_a_call_on_another_entity_settles_at_its_end_inside_a_hook_of_the_world()
  rpg.buff("frail", { max_stacks = 2, modifiers = { { "max_hp", add = "-5 * stacks" } } })
  local frail = hero:apply("frail")
  watch(hero, "up", "hp", "max_hp")
  rpg.buff("storm", { on_start = function()
    hero.up = true
    noted("up true false")
    hero:set_base("max_hp", 90)
    noted("max_hp 85 95", "hp 85 95")
    local curse = hero:modify({ "max_hp", add = -10 })
    noted("max_hp 75 85", "hp 75 85")
    curse:remove()
    noted("max_hp 85 75")
    frail:add_stacks(1)
    noted("max_hp 80 85")
    note("done")
  end })
  rpg.world:apply("storm")
  noted("done")
end
