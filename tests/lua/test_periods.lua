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

-- The number of firings, and the last part of a period.

---Defines the buff "b", which counts its firings and their shares, in a new world.
---@param tick_rate number
---@param options table
---@return { firings: integer, shares: number } count
local function counting(tick_rate, options)
  hero = fixture.start(tick_rate)
  rpg.stat("haste")
  local count = { firings = 0, shares = 0 }
  function options.on_tick(_, share)
    count.firings, count.shares = count.firings + 1, count.shares + share
  end
  rpg.buff("b", options)
  return count
end

local function run_out()
  while hero:has("b") do
    rpg.tick(10)
  end
end

function TestPeriods.test_haste_on_both_times_loses_no_firing()
  local count = counting(60, { duration = "6 / (1 + haste)", period = "0.1 / (1 + haste)" })
  hero = rpg.spawn("caster", { haste = 0.8 })
  hero:apply("b")
  rpg.tick(200)
  equals({ count.firings, hero:has("b") }, { 60, false })
end

function TestPeriods.test_rounding_a_duration_up_gains_no_firing()
  local count = counting(1, { duration = 2.9, period = 1 })
  equals(hero:apply("b").remaining, 3)
  run_out()
  equals(count.firings, 2)
end

function TestPeriods.test_a_period_written_with_few_digits_is_the_whole_ticks_that_it_is_near()
  local count = counting(60, { duration = 1, period = 0.01667 })
  hero:apply("b")
  run_out()
  equals(count.firings, 60)
end

function TestPeriods.test_any_times_haste_and_tick_rate_give_duration_over_period_firings()
  local state = 13
  local function roll(low, high)
    state = (state * 1103515245 + 12345) % 0x80000000
    return low + (state >> 8) % (high - low + 1)
  end
  local rates = { 1, 2, 7, 10, 20, 29.97, 30, 60, 64, 144, 1000 }
  for _ = 1, 600 do
    local rate, haste = rates[roll(1, #rates)], roll(-500, 2000) / 1000
    -- In hundredths of a second. Half of the durations are a whole number of periods.
    local period = math.ceil(100 * (1 + haste) / rate) + roll(1, 60)
    local duration = period * roll(1, rate > 200 and 10 or 80) + roll(0, 1) * roll(1 - period, period - 1)
    local partial, constant = roll(0, 1) == 1, roll(0, 3) == 0
    local function hasted(hundredths)
      return constant and hundredths / 100 / (1 + haste) or ("%.2f / (1 + haste)"):format(hundredths / 100)
    end
    local count = counting(rate, { duration = hasted(duration), period = hasted(period), partial = partial })
    hero = rpg.spawn("caster", { haste = haste })
    hero:apply("b")
    run_out()
    local case = ("%d / %d with haste %g at %g ticks a second"):format(duration, period, haste, rate)
    equals(count.firings, duration // period + (partial and duration % period > 0 and 1 or 0), case)
    lu.assertAlmostEquals(count.shares, partial and duration / period or duration // period, 0.01, case)
  end
end

function TestPeriods.test_each_refresh_policy_keeps_the_exact_end()
  for policy, total in pairs({ longest = 3.5, restart = 3.5, keep = 2.5, extend = 5, pandemic = 4.25 }) do
    for _, rate in ipairs({ 1, 3, 60 }) do
      local count = counting(rate, { duration = 2.5, period = 1, refresh = policy, partial = true })
      hero:apply("b")
      rpg.tick(rate)
      hero:apply("b")
      run_out()
      equals({ count.firings, count.shares }, { math.ceil(total), total }, policy)
    end
  end
end

function TestPeriods.test_the_longer_of_two_ends_in_one_tick_is_kept()
  local count = counting(1, { period = 1, partial = true })
  for _, duration in ipairs({ 1.25, 1.75, 1.5 }) do
    hero:apply("b", { duration = duration })
  end
  run_out()
  equals(count.shares, 1.75)
end

function TestPeriods.test_stacks_that_expire_one_by_one_add_up_exactly()
  local count = counting(1, { duration = 2.25, period = 1, max_stacks = 3, expire = "one", partial = true })
  hero:apply("b", { stacks = 3 })
  rpg.tick(7)
  equals({ count.firings, count.shares, hero:has("b") }, { 7, 6.75, false })
end

function TestPeriods.test_the_exact_end_survives_an_assignment_and_a_pause()
  local count = counting(1, { period = 1, partial = true })
  local buff = hero:apply("b")
  buff.remaining = 2.75
  rpg.tick()
  buff.paused = true
  rpg.tick(5)
  buff.paused = false
  run_out()
  equals(count.shares, 2.75)
end

function TestPeriods.test_a_save_at_any_tick_changes_no_firing()
  local count = counting(7, {
    duration = "2.05 / 1.8", period = "0.3 / 1.8", max_stacks = 2, expire = "one", partial = true,
  })
  hero:apply("b", { stacks = 2 })
  for _ = 1, 20 do
    rpg.tick()
    local saved = rpg.save()
    rpg.load(saved)
    equals(rpg.save(), saved)
  end
  equals(count.firings, 14)
  lu.assertAlmostEquals(count.shares, 4.1 / 0.3, 0.0001)
end

function TestPeriods.test_the_last_part_scales_damage_and_healing_exactly()
  for _, rate in ipairs({ 1, 7, 25, 60 }) do
    for duration, amount in pairs({ [0.9] = 9, [2.9] = 29, [3] = 30 }) do
      hero = fixture.start(rate)
      rpg.buff("b", { period = 1, partial = true, damage = { amount = 30 }, heal = 20 })
      hero:apply("b", { duration = duration })
      run_out()
      equals(hero.hp, 100 - amount)
    end
  end
end

function TestPeriods.test_the_last_part_is_a_share_of_the_period_that_was_running()
  local count = counting(1, { duration = 3, period = 4, partial = true })
  hero:apply("b").period = 1
  rpg.load((rpg.save()))
  rpg.tick(3)
  equals(count, { firings = 1, shares = 0.75 })
end

function TestPeriods.test_a_buff_that_takes_the_lead_takes_over_the_part_that_has_passed()
  local count = counting(1, { duration = 1.5, period = 1, group = "g", strength = 2, partial = true })
  rpg.buff("weak", { period = 4, group = "g", strength = 1 })
  hero:apply("weak")
  rpg.tick()
  hero:apply("b")
  run_out()
  equals(count, { firings = 1, shares = 2.5 / 4 })
end

function TestPeriods.test_only_the_expiry_of_an_active_buff_fires_the_last_part()
  local count = counting(1, { duration = 3, period = 4, partial = true, tags = { "curse" }, when = "not up" })
  for _, finish in ipairs({
    function(e) e:remove_buff("b") end, function(e) e:dispel("curse") end, function(e) e:take_damage(1000) end,
    function(e) e.up = true end,
  }) do
    local victim = rpg.spawn("victim")
    victim:apply("b")
    rpg.tick()
    finish(victim)
    rpg.tick(4)
  end
  equals(count.firings, 0)
  local buff = hero:apply("b")
  rpg.tick()
  buff.remaining = 0
  equals({ count.shares, buff.valid }, { 0.25, false })
end

function TestPeriods.test_a_refresh_from_the_last_part_does_not_get_that_part_again()
  rpg.buff("b", {
    duration = 1.5, period = 1, refresh = "extend", partial = true,
    on_tick = function(_, share)
      note(share)
      if rpg.now() == 2 then hero:apply("b") end
    end,
  })
  hero:apply("b")
  rpg.tick(5)
  noted("1", "0.5", "1", "0.5")
end

function TestPeriods.test_partial_needs_a_period()
  fixture.rejects(function() rpg.buff("b", { partial = true }) end, "`partial` needs a `period`")
end
