local lu = require "luaunit"
local support = require "support"
local pass, refused, rejects = support.pass, support.refused, support.rejects

local statuses, hero, orc

--- How long a status of 8 seconds lasts, or why it does not land.
local function lands_for(name)
  local buff, reason = orc:apply(name, { source = hero, duration = 8 })
  if not buff then
    return reason
  end
  local remaining = buff.remaining
  buff:remove()
  return remaining
end

local function afflict(name, per_second, duration)
  orc:apply(name, { source = hero, params = { per_second = per_second }, duration = duration })
end

TestStatuses = {}

function TestStatuses.setUp()
  statuses = support.start("statuses")
  hero, orc = rpg.spawn("hero"), rpg.spawn("orc")
end

function TestStatuses.test_controls_set_their_flags()
  for name, expected in pairs({
    stun = { true, false, false, 0 },
    root = { false, true, false, 0 },
    silence = { false, false, true, 1 },
  }) do
    orc:apply(name)
    lu.assertEquals({ orc.stunned, orc.rooted, orc.silenced, orc.move_speed }, expected)
    pass(2)
    lu.assertFalse(orc:has("control"))
  end
end

function TestStatuses.test_only_the_strongest_slow_acts()
  orc:apply("slow", { duration = 5 })
  orc:apply("slow", { params = { by = 0.6 }, duration = 1 })
  lu.assertEquals(orc.move_speed, 0.4)
  pass(1)
  lu.assertEquals(orc.move_speed, 0.7)
end

function TestStatuses.test_burns_that_overlap_deal_their_rate_for_as_long_as_any_lasts()
  for _, duration in ipairs({ 4, 3.9, 2.5 }) do
    orc.hp = 1000
    local before = orc.hp
    for _ = 1, 20 do
      afflict("burn", 10, duration)
      pass(0.1)
    end
    pass(5)
    lu.assertAlmostEquals(before - orc.hp, 10 * (1.9 + duration), 0.001)
  end
end

function TestStatuses.test_only_the_strongest_burn_acts_and_is_resisted()
  orc:set_base("fire_res", 0.5)
  afflict("burn", 10)
  afflict("burn", 40, 2)
  pass(5)
  lu.assertEquals(orc.hp, 1000 - (40 + 40 + 10 + 10) / 2)
end

function TestStatuses.test_every_poison_acts_with_its_sources_modifiers()
  afflict("poison", 10)
  hero:modify({ tag = "ailment_damage", inc = 0.5 })
  afflict("poison", 10)
  pass(5)
  lu.assertEquals(orc.hp, 1000 - 40 - 60)
end

function TestStatuses.test_bleeding_stacks_up_to_its_sources_limit()
  hero:modify({ "max_bleed_stacks", add = 1 })
  for _ = 1, 9 do
    afflict("bleed", 2)
  end
  pass(5)
  lu.assertEquals(orc.hp, 1000 - 4 * 6 * 2)
end

function TestStatuses.test_durations_are_open_to_both_sides()
  hero:modify({ "status_duration", inc = 0.5, only = "ailment" })
  orc:modify({ "status_duration_taken", more = -0.25, only = "control" })
  lu.assertEquals({ lands_for("burn"), lands_for("slow"), lands_for("stun") }, { 12, 8, 6 })
end

function TestStatuses.test_each_category_diminishes_by_itself()
  rpg.buff("hammer", { tags = "control.stun.heavy" })
  rpg.buff("fear", { tags = "control.fear" })
  lu.assertEquals({ lands_for("stun"), lands_for("hammer"), lands_for("stun") }, { 8, 4, 2 })
  lu.assertEquals(lands_for("stun"), "cancelled")
  lu.assertEquals({ lands_for("root"), lands_for("fear"), lands_for("fear") }, { 8, 8, 4 })
  lu.assertEquals({ lands_for("slow"), lands_for("slow") }, { 8, 8 })
  lu.assertEquals({ statuses.diminished(orc, "stun"), statuses.diminished(orc, "root") }, { 0, 0.5 })
  lu.assertEquals(statuses.diminished(hero, "stun"), 1)
end

function TestStatuses.test_diminishing_is_forgotten_a_window_after_the_control_ends()
  lands_for("stun")
  orc:clear_buffs()
  pass(15 - 0.1)
  lu.assertEquals(statuses.diminished(orc, "stun"), 0.5)
  pass(0.1)
  lu.assertEquals(lands_for("stun"), 8)
  statuses.reset_diminishing(orc)
  lu.assertEquals(lands_for("stun"), 8)
  orc.hp = 0
  orc:revive()
  lu.assertEquals(lands_for("stun"), 8)
end

function TestStatuses.test_the_window_follows_a_control_that_is_cut_short_or_drawn_out()
  for _, seconds in ipairs({ 1, 8, 40 }) do
    orc:apply("stun", { duration = 8 }).remaining = seconds
    pass(seconds + 15 - 0.1)
    lu.assertEquals(statuses.diminished(orc, "stun"), 0.5)
    pass(0.1)
    lu.assertEquals(statuses.diminished(orc, "stun"), 1)
  end
end

function TestStatuses.test_the_window_waits_for_the_last_of_its_category_and_a_refused_one_does_not_renew_it()
  rpg.buff("hammer", { tags = "control.stun" })
  orc:modify({ "diminishing_window", set = 5, only = "control.stun" })
  orc:apply("hammer", { duration = 20 })
  lu.assertEquals({ lands_for("stun"), lands_for("stun") }, { 4, 2 })
  pass(24.9)
  lu.assertEquals(lands_for("stun"), "cancelled")
  pass(0.1)
  lu.assertEquals(lands_for("stun"), 8)
end

function TestStatuses.test_each_ailment_deals_its_last_part_of_a_second()
  for _, name in ipairs({ "burn", "poison", "bleed" }) do
    orc.hp = 1000
    afflict(name, 10, 2.55)
    pass(3)
    lu.assertEquals(orc.hp, 1000 - 25.5)
  end
end

function TestStatuses.test_diminishing_is_open_to_modifiers()
  orc:modify({ { "diminishing_limit", set = 1, only = "root" }, { "diminishing_factor", set = 0.75 } })
  lu.assertEquals({ lands_for("root"), lands_for("root") }, { 8, "cancelled" })
  lu.assertEquals({ lands_for("stun"), lands_for("stun") }, { 8, 6 })
end

function TestStatuses.test_what_does_not_land_is_not_counted()
  rpg.buff("unstoppable", { duration = 1, immune = "control" })
  rpg.buff("spell block", { on_receiving_buff = function(self, ev) ev.cancel = self:remove() end })
  orc:apply("unstoppable")
  lu.assertEquals(lands_for("stun"), "immune")
  pass(1)
  orc:apply("spell block")
  lu.assertEquals({ lands_for("stun"), lands_for("stun") }, { "cancelled", 8 })
end

function TestStatuses.test_the_despawned_and_mistakes()
  hero:despawn()
  pass(1)
  lu.assertEquals(lands_for("stun"), 8)
  refused("gone", statuses.diminished(hero, "stun"))
  refused("gone", statuses.reset_diminishing(hero))
  rejects(function() statuses.diminished(orc) end, "'category' must be a string")
end
