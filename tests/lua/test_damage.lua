-- The steps of a hit.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local apply_all, refused, reported = fixture.apply_all, fixture.refused, fixture.reported

TestDamage = {}

local hero

function TestDamage.setUp()
  hero = fixture.start()
  rpg.stat("damage")
  rpg.damage_type("physical", { scale = "damage" })
  rpg.damage_type("fire", { scale = "damage", taken = "amount / 2" })
  rpg.damage_type("cold")
end

local hit_hooks = {
  "dealing_damage", "incoming_damage", "taking_damage", "dying", "took_damage", "dealt_damage", "died", "killed",
}

--- Logs every hook of a hit on every entity, and returns an attacker.
local function observe()
  local observer = { each = true, priority = -1 }
  for _, event in ipairs(hit_hooks) do
    observer["on_" .. event] = function(self, ev) note(event, self.owner.name, ev.amount) end
  end
  rpg.trait("observer", observer)
  return rpg.spawn("orc")
end

--- Gives everyone a hook.
local function on(event, hook)
  rpg.trait(event, { each = true, reentrant = false, ["on_" .. event] = function(_, ev) hook(ev) end })
end

function TestDamage.test_the_steps_of_a_fatal_hit_come_in_order()
  local orc = observe()
  orc:modify({ "damage", more = 2 })
  rpg.buff("barrier", { shield = 10, on_finish = note_finish })
  rpg.buff("blessing", { on_finish = note_finish })
  apply_all(hero, "blessing", "barrier")
  equals(hero:take_damage(100, { source = orc, type = "fire" }), 100)
  noted("dealing_damage orc 100", "incoming_damage hero 300", "taking_damage hero 150", "barrier consumed",
    "dying hero 100", "took_damage hero 100", "dealt_damage orc 100", "died hero 100", "killed orc 100",
    "blessing death")
end

function TestDamage.test_without_a_source_its_steps_are_skipped()
  observe()
  hero:modify({ "damage", more = 2 })
  equals(hero:take_damage(10, { type = "fire" }), 5)
  noted("incoming_damage hero 10", "taking_damage hero 5", "took_damage hero 5")
end

function TestDamage.test_raw_skips_the_first_two_steps_only()
  local orc = observe()
  orc:modify({ "damage", more = 2 })
  equals(hero:take_damage(10, { source = orc, type = "fire", raw = true }), 5)
  noted("incoming_damage hero 10", "taking_damage hero 5", "took_damage hero 5", "dealt_damage orc 5")
end

function TestDamage.test_a_source_that_is_gone_is_skipped()
  local orc = observe()
  orc:modify({ "damage", more = 2 })
  orc:despawn()
  for _ = 1, 2 do
    equals(hero:take_damage(10, { source = orc, type = "physical" }), 10)
    noted("incoming_damage hero 10", "taking_damage hero 10", "took_damage hero 10")
    rpg.tick()
  end
end

function TestDamage.test_a_source_despawned_by_its_own_hook_neither_scales_nor_hears()
  local orc = observe()
  orc:modify({ "damage", more = 2 })
  on("dealing_damage", function() orc:despawn() end)
  equals(hero:take_damage(10, { source = orc, type = "physical" }), 10)
  noted("incoming_damage hero 10", "taking_damage hero 10", "took_damage hero 10")
end

function TestDamage.test_only_parts_above_zero_of_a_scaled_type_are_scaled()
  local orc = rpg.spawn("orc")
  orc:modify({ "damage", add = 5 })
  equals(hero:take_damage({ physical = 1, fire = 0, cold = 1, untyped = 1 }, { source = orc }), 8)
end

function TestDamage.test_each_part_is_scaled_with_its_own_type_and_the_hits_tags()
  local orc = rpg.spawn("orc")
  orc:modify({ { "damage", more = 1, only = { "physical", "melee" } }, { "damage", more = 3, only = { "fire" } } })
  equals(hero:take_damage({ physical = 10, fire = 2 }, { source = orc, tags = { "melee.axe" } }), 24)
end

function TestDamage.test_taken_applies_only_to_parts_above_zero_and_gives_no_less_than_zero()
  rpg.damage_type("cursed", { taken = "amount + 5" })
  rpg.damage_type("blunt", { taken = "amount - attack" })
  equals(hero:take_damage({ cursed = 0, blunt = 3, cold = 1 }), 1)
  equals(hero:take_damage({ cursed = 1, blunt = 13 }), 9)
end

function TestDamage.test_taken_reads_the_attacker_or_zero_and_false()
  rpg.damage_type("odd", { taken = "amount + source.attack + pick(source.alive, 20, 0)" })
  equals(hero:take_damage(1, { type = "odd" }), 1)
  equals(hero:take_damage(1, { type = "odd", source = rpg.spawn("orc", { attack = 3 }) }), 24)
end

function TestDamage.test_a_hit_that_does_nothing_ends_at_step_five()
  local orc = observe()
  on("taking_damage", function(ev) ev.amount = -5 end)
  equals(hero:take_damage(10, { source = orc }), 0)
  noted("dealing_damage orc 10", "incoming_damage hero 10", "taking_damage hero 0")
  equals(hero.hp, 100)
end

function TestDamage.test_one_table_goes_through_the_whole_hit()
  local first
  on("dealing_damage", function(ev) first, ev.mark = ev, "marked" end)
  for index = 2, #hit_hooks do
    on(hit_hooks[index], function(ev) note(rawequal(ev, first) and ev.mark) end)
  end
  rpg.rule("later", { on = "killed", run = function(_, ev) note(ev.mark) end })
  hero:take_damage(100, { source = rpg.spawn("orc") })
  rpg.tick()
  noted("marked", "marked", "marked", "marked", "marked", "marked", "marked", "marked")
end

function TestDamage.test_the_event_describes_the_hit()
  on("incoming_damage", function(ev)
    note(ev.source.name, ev.target.name, ev.amount, ev.type, ev.parts.physical, ev.parts.cold, ev.parts.fire)
    note(ev.tags.spell, ev.tags["spell.bolt"], ev.tags.melee)
  end)
  hero:take_damage({ physical = 3, cold = 4 }, { source = rpg.spawn("orc"), tags = { "spell.bolt" } })
  noted("orc hero 7 cold 3 4 0", "true true nil")
end

function TestDamage.test_a_hit_without_a_type_is_untyped()
  on("took_damage", function(ev) note(ev.type, ev.parts.untyped, ev.source) end)
  hero:take_damage(3)
  noted("untyped 3 nil")
end

function TestDamage.test_the_parts_follow_the_amount_in_proportion()
  on("dealing_damage", function(ev) ev.amount = 60 end)
  on("incoming_damage", function(ev) note(ev.parts.physical, ev.parts.fire) end)
  equals(hero:take_damage({ physical = 20, fire = 10 }, { source = hero }), 50)
  noted("40 20")
end

function TestDamage.test_an_amount_that_does_not_divide_evenly_is_still_exact()
  on("taking_damage", function(ev) ev.amount = 10 end)
  equals(hero:take_damage({ physical = 1, cold = 1, untyped = 1 }), 10)
end

function TestDamage.test_changed_parts_win_over_a_changed_amount()
  on("incoming_damage", function(ev) ev.parts.cold, ev.amount = 7, 50 end)
  equals(hero:take_damage(10, { type = "cold" }), 7)
end

function TestDamage.test_the_next_hook_sees_the_amount_and_type_of_changed_parts()
  rpg.trait("convert", {
    each = true, on_incoming_damage = function(_, ev) ev.parts.cold, ev.parts.fire = -3, 8 end,
  })
  on("incoming_damage", function(ev) note(ev.amount, ev.type, ev.parts.cold) end)
  equals(hero:take_damage(10, { type = "cold" }), 4)
  noted("8 fire 0")
end

function TestDamage.test_a_hook_may_replace_the_table_of_parts()
  on("taking_damage", function(ev) ev.parts = { cold = 3 } end)
  equals(hero:take_damage(10), 3)
end

function TestDamage.test_a_tag_added_by_a_hook_brings_its_parents()
  on("incoming_damage", function(ev) ev.tags["crit.lucky"] = true end)
  on("took_damage", function(ev) note(ev.tags.crit) end)
  hero:take_damage(1)
  noted("true")
end

function TestDamage.test_cancel_stops_the_hit_in_each_of_the_three_steps()
  local orc, cancelling = observe(), nil
  for index = 1, 3 do
    on(hit_hooks[index], function(ev) ev.cancel = cancelling == index end)
  end
  local earlier = { "dealing_damage orc 10", "incoming_damage hero 10" }
  for step = 1, 3 do
    cancelling = step
    refused("cancelled", hero:take_damage(10, { source = orc }))
    noted(table.unpack(earlier, 1, step - 1))
  end
  equals(hero.hp, 100)
end

function TestDamage.test_after_step_five_the_amounts_are_the_life_removed()
  rpg.buff("barrier", { shield = 10 })
  on("took_damage", function(ev) note(ev.amount, ev.parts.cold, ev.absorbed, ev.overkill) end)
  hero:apply("barrier")
  hero:take_damage(30, { type = "cold" })
  hero:take_damage(95, { type = "cold" })
  noted("20 20 10 0", "80 80 0 15")
end

function TestDamage.test_a_change_after_step_five_does_not_alter_the_hit()
  on("took_damage", function(ev) ev.amount = 99 end)
  equals({ hero:take_damage(10), hero.hp }, { 10, 90 })
end

function TestDamage.test_a_bad_value_left_by_a_hook_is_reported_and_the_hit_goes_on()
  local spoil
  on("taking_damage", function(ev) spoil(ev) end)
  for word, action in pairs({
    amount = function(ev) ev.amount = "lots" end,
    fire = function(ev) ev.parts.fier = 5 end,
    parts = function(ev) ev.parts.cold = 0 / 0 end,
  }) do
    spoil = action
    equals(hero:take_damage(10), 10)
    reported("script", word)
  end
end

function TestDamage.test_a_hook_that_despawns_the_target_stops_the_hit()
  local orc, despawning = observe(), nil
  for index = 1, 3 do
    on(hit_hooks[index], function(ev) if despawning == index then ev.target:despawn() end end)
  end
  local earlier = { "dealing_damage orc 10", "incoming_damage victim 10" }
  for step = 1, 3 do
    despawning = step
    local victim = rpg.spawn("victim")
    refused("gone", victim:take_damage(10, { source = orc }))
    noted(table.unpack(earlier, 1, step - 1))
    equals(victim.hp, 100)
  end
end

function TestDamage.test_a_hook_that_kills_the_target_stops_the_hit()
  local killing
  for index = 1, 3 do
    on(hit_hooks[index], function(ev) if killing == index then ev.target.hp = 0 end end)
  end
  on("died", function(ev) note("died", ev.source) end)
  on("dealt_damage", noting("dealt"))
  for step = 1, 3 do
    killing = step
    refused("dead", rpg.spawn("victim"):take_damage(10, { source = hero }))
    noted("died nil")
  end
end

function TestDamage.test_a_hook_that_kills_the_target_stops_the_hit_though_it_is_revived()
  local function kill(target) target.hp = 0 end
  local killing
  for index = 1, 3 do
    on(hit_hooks[index], function(ev) if killing == index then kill(ev.target) end end)
  end
  on("died", function(ev) ev.target:revive(50) end)
  rpg.buff("ward", { shield = 1, on_finish = function(self) kill(self.owner) end })
  for step = 1, 4 do
    killing = step
    local victim = rpg.spawn("victim")
    if step == 4 then victim:apply("ward") end
    refused("dead", victim:take_damage(10, { source = hero }))
    equals(victim.hp, 50)
    killing = nil
    equals(victim:take_damage(10), 10)
  end
end

function TestDamage.test_a_nested_hit_has_an_event_of_its_own()
  on("dealing_damage", function(ev) ev.target:take_damage(1, { type = "cold" }) end)
  on("took_damage", function(ev) note(ev.amount, ev.type) end)
  equals({ hero:take_damage(10, { source = hero }), hero.hp }, { 10, 89 })
  noted("1 cold", "10 untyped")
end

function TestDamage.test_a_kept_event_stays_as_it_was()
  local kept = {}
  on("took_damage", function(ev) kept[#kept + 1] = ev end)
  hero:take_damage(3, { type = "cold", tags = { "spell" }, source = hero })
  rpg.tick(2)
  hero:take_damage(4)
  rpg.tick(2)
  local first = kept[1]
  equals({ first.amount, first.parts.cold, first.tags.spell, first.source, kept[2].amount }, { 3, 3, true, hero, 4 })
end
