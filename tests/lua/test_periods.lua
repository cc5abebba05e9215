-- Periodic firings, expiry, and the timers of a running buff.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noting, noted, note_finish = fixture.note, fixture.noting, fixture.noted, fixture.note_finish
local note_tick, apply_all = fixture.note_tick, fixture.apply_all

TestPeriods = {}

local hero

function TestPeriods.setUp()
  hero = fixture.start()
end

function TestPeriods.test_damage_then_heal_then_on_tick()
  rpg.buff("b", {
    period = 2, damage = { amount = 5 }, heal = "stacks * 2", on_tick = note_tick,
    on_took_damage = noting("damage"), on_took_heal = function(_, ev) note("heal", ev.amount, ev.source.name) end,
  })
  hero:apply("b", { source = rpg.spawn("caster") })
  rpg.tick(3)
  noted("damage", "heal 2 caster", "2")
end

function TestPeriods.test_periodic_damage_is_tagged_typed_and_raw()
  rpg.damage_type("fire", { scale = "attack", taken = "amount / 2" })
  rpg.buff("burn", { period = 1, damage = { amount = 8, type = "fire", tags = { "spell" } } })
  rpg.trait("t", {
    each = true, modifiers = { { "attack", more = 5 } }, on_dealing_damage = noting("dealing"),
    on_dealt_damage = function(self, ev) note(self.owner.name, ev.amount, ev.type, ev.tags.periodic, ev.tags.spell) end,
  })
  hero:apply("burn", { source = rpg.spawn("caster") })
  rpg.tick()
  noted("caster 4 fire true true")
end

function TestPeriods.test_the_amount_follows_the_owner_and_the_stacks()
  rpg.buff("b", { period = 1, max_stacks = 2, damage = { amount = "hp / 10 * stacks" } })
  hero:apply("b")
  rpg.tick()
  hero:apply("b")
  rpg.tick()
  equals(hero.hp, 72)
end

function TestPeriods.test_a_period_is_at_least_one_tick()
  rpg.buff("fast", { period = 0.1, damage = { amount = 1 } })
  rpg.buff("zero", { period = "attack - 10", damage = { amount = 10 } })
  apply_all(hero, "fast", "zero")
  rpg.tick(3)
  equals(hero.hp, 67)
end

function TestPeriods.test_reset_period_starts_the_beat_again()
  rpg.buff("b", { period = 3, reset_period = true, on_tick = note_tick })
  hero:apply("b")
  rpg.tick(2)
  hero:apply("b")
  rpg.tick(6)
  noted("5", "8")
end

function TestPeriods.test_fatal_damage_ends_the_firing()
  rpg.buff("b", { period = 1, damage = { amount = 100 }, heal = 50, on_tick = note_tick, on_finish = note_finish })
  hero:apply("b")
  rpg.tick(3)
  noted("b death")
  equals(hero.hp, 0)
end

function TestPeriods.test_all_firings_come_before_all_expiries_oldest_buff_first()
  local function describe(word) return function(self) note(word, self.owner.name) end end
  rpg.buff("b", { period = 3, duration = 3, on_tick = describe("tick"), on_finish = describe("end") })
  rpg.buff("urgent", { period = 1, duration = 1, priority = 9, on_tick = noting("tick"), on_finish = noting("end") })
  rpg.spawn("other"):apply("b")
  hero:apply("b")
  rpg.tick(2)
  hero:apply("urgent")
  rpg.tick()
  noted("tick other", "tick hero", "tick", "end other", "end hero", "end")
end

function TestPeriods.test_the_oldest_fires_first_though_its_timer_was_set_last()
  rpg.buff("old", { period = 1, on_tick = noting("old") })
  rpg.buff("new", { period = 2, on_tick = noting("new") })
  apply_all(hero, "old", "new")
  rpg.tick(2)
  noted("old", "old", "new")
end

function TestPeriods.test_a_due_buff_that_is_removed_or_paused_first_does_not_fire()
  rpg.buff("removed", { period = 1, on_tick = note_tick })
  rpg.buff("paused", { period = 1, on_tick = note_tick })
  rpg.buff("first", {
    period = 1, on_tick = function() hero:remove_buff("removed"); hero:buff("paused").paused = true end,
  })
  apply_all(hero, "first", "removed", "paused")
  rpg.tick(3)
  noted()
end

function TestPeriods.test_a_refresh_in_the_last_firing_saves_the_buff()
  rpg.buff("b", {
    period = 2, duration = 2, on_finish = note_tick,
    on_tick = function() if rpg.now() == 2 then hero:apply("b") end end,
  })
  hero:apply("b")
  rpg.tick(9)
  noted("4")
end

function TestPeriods.test_an_expiry_may_extend_a_buff_that_is_due_after_it()
  rpg.buff("second", { duration = 2, on_finish = note_tick })
  rpg.buff("first", { duration = 2, on_finish = function() hero:apply("second") end })
  apply_all(hero, "first", "second")
  rpg.tick(9)
  noted("4")
end

function TestPeriods.test_all_stacks_expire_together_by_default()
  rpg.buff("b", { duration = 2, max_stacks = 3 })
  hero:apply("b", { stacks = 3 })
  rpg.tick(2)
  equals(hero:stacks("b"), 0)
end

function TestPeriods.test_expire_one_starts_the_applied_duration_again()
  rpg.buff("b", { duration = 9, max_stacks = 2, expire = "one", on_finish = note_finish })
  local buff = hero:apply("b", { stacks = 2, duration = 3 })
  rpg.tick(3)
  equals({ buff.stacks, buff.remaining }, { 1, 3 })
  rpg.tick(3)
  noted("b expired")
end

function TestPeriods.test_assigning_no_time_costs_one_stack_where_expiry_does()
  rpg.buff("fury", { duration = 3, max_stacks = 2, expire = "one" })
  local buff = rpg.spawn("berserker"):apply("fury", { stacks = 2 })
  buff.remaining = 0
  equals({ buff.stacks, buff.remaining }, { 1, 3 })
  buff.remaining = 0
  equals({ buff.valid, buff.remaining }, { false, 0 })
end

function TestPeriods.test_remaining_is_assigned_in_seconds_or_nil_or_zero()
  hero = fixture.start(4)
  rpg.buff("b", { duration = 1, on_finish = note_finish })
  local buff = hero:apply("b")
  buff.remaining = nil
  rpg.tick(10)
  buff.remaining = 0.6
  equals(buff.remaining, 0.75)
  buff.remaining = 0
  noted("b expired")
end

function TestPeriods.test_a_new_period_counts_from_the_next_firing()
  rpg.buff("b", { period = 4, on_tick = note_tick })
  local buff = hero:apply("b")
  rpg.tick()
  buff.period = 1.5
  rpg.tick(8)
  noted("4", "6", "7", "9")
end

function TestPeriods.test_paused_stops_both_timers_but_not_the_modifiers()
  rpg.buff("b", {
    duration = 4, period = 3, modifiers = { { "attack", add = 1 } }, on_tick = note_tick, on_finish = note_tick,
  })
  local buff = hero:apply("b")
  rpg.tick()
  buff.paused = true
  rpg.tick(5)
  buff.paused = true
  rpg.tick(5)
  equals({ buff.remaining, buff.paused, hero.attack }, { 3, true, 11 })
  buff.paused = false
  rpg.tick(9)
  noted("13", "14")
end

function TestPeriods.test_a_paused_buff_stays_paused_through_a_refresh()
  rpg.buff("b", { duration = 4, refresh = "extend" })
  local buff = hero:apply("b")
  buff.paused = true
  hero:apply("b")
  rpg.tick(20)
  equals({ buff.valid, buff.remaining }, { true, 8 })
end

function TestPeriods.test_a_refresh_earlier_in_the_tick_does_not_put_off_what_is_due_in_it()
  rpg.buff("burning", { duration = 3, period = 2, on_tick = note_tick })
  rpg.buff("brief", { duration = 3, refresh = "keep", on_finish = function() note("over", rpg.now()) end })
  apply_all(hero, "burning", "brief")
  hero:watch("x", function()
    hero:apply("burning")
    if hero:has("brief") then
      hero:apply("brief")
    end
  end)
  hero:chase("x", 100, { rate = 1 })
  rpg.tick(6)
  noted("2", "over 3", "4", "6")
end

function TestPeriods.test_what_an_aura_grants_takes_over_a_firing_that_is_due_in_that_tick()
  rpg.buff("weak", { group = "g", strength = 1, period = 2, on_tick = noting("weak") })
  rpg.buff("strong", { group = "g", strength = 2, period = 2, on_tick = note_tick })
  rpg.buff("shining", { aura = { buff = "strong", radius = 1 } })
  hero:apply("weak")
  rpg.tick()
  hero:apply("shining")
  rpg.tick(3)
  noted("2", "4")
end
