-- The engine's abilities. What rpg.abilities has always promised is in library/test_abilities.lua.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"
local refused, rejects, noted = fixture.refused, fixture.rejects, fixture.noted
local use, can_use = rpg.use_ability, rpg.can_use_ability

local mage, orc

local function start(tick_rate)
  mage = fixture.start(tick_rate or 10)
  rpg.resource("mana", { max = 100 })
  rpg.event("ability_interrupted")
  local function note_reason(_, ev) fixture.note(ev.ability, ev.reason) end
  rpg.trait("listener", { each = true, on_ability_interrupted = note_reason })
  orc = rpg.spawn("orc")
end

local function set_up() start() end

-- Time ------------------------------------------------------------------------------------------------

TestAbilityTimes = { setUp = set_up }

--- How often the abilities take effect in 100 seconds, if each is tried in every tick.
local function uses_in_100_seconds(tick_rate, define)
  start(tick_rate)
  local count = 0
  local names = define(function() count = count + 1 end)
  for _ = 1, 100 * tick_rate do
    for _, name in ipairs(names) do
      use(mage, name)
    end
    rpg.tick()
  end
  return count
end

function TestAbilityTimes.test_what_follows_at_once_carries_the_remainder()
  for _, case in ipairs({
    { { cooldown = 0.23 }, 0.23 },
    { { cast_time = 0.23 }, 0.23 },
    { { channel_time = 0.23 }, 0.23 },
    { { cast_time = 0.23, cooldown = 0.34 }, 0.57 },
    { { cast_time = 0.23, channel_time = 0.34 }, 0.57 },
    { { channel_time = 0.23, cooldown = 0.31 }, 0.31 },
    { { cooldown = 0.23, charges = 2 }, 0.23 },
  }) do
    local options, seconds = table.unpack(case)
    lu.assertAlmostEquals(uses_in_100_seconds(10, function(count)
      options.on_use = count
      rpg.ability("jab", options)
      return { "jab" }
    end), 100 / seconds + (options.charges or 1) - 1, 1)
  end
end

function TestAbilityTimes.test_a_shared_cooldown_carries_it_between_abilities_at_any_cooldown_rate()
  lu.assertAlmostEquals(uses_in_100_seconds(10, function(count)
    rpg.cooldown("global", { duration = 0.4 })
    mage:set_base("cooldown_rate", 1.7)
    rpg.ability("left", { shares = "global", cooldown = 2, on_use = count })
    rpg.ability("right", { shares = "global", on_use = count })
    return { "left", "right" }
  end), 100 * 1.7 / 0.4, 1)
end

function TestAbilityTimes.test_a_pause_of_one_tick_forfeits_the_remainder()
  rpg.ability("jab", { cooldown = 0.23 })
  use(mage, "jab")
  use(orc, "jab")
  rpg.tick(3)
  use(mage, "jab")
  lu.assertEquals(mage.jab_ready_in, 0.16)
  rpg.tick()
  use(orc, "jab")
  lu.assertEquals(orc.jab_ready_in, 0.23)
end

function TestAbilityTimes.test_nothing_is_faster_than_once_a_tick()
  for _, option in ipairs({ "cooldown", "cast_time" }) do
    lu.assertEquals(uses_in_100_seconds(2, function(count)
      rpg.ability("jab", { [option] = 0.01, on_use = count })
      return { "jab", "jab" }
    end), 200)
  end
end

function TestAbilityTimes.test_channels_that_follow_each_other_keep_all_their_pulses()
  local pulses, channels = 0, 0
  rpg.ability("beam", { channel_time = 0.93, channel_period = 0.31, on_channel = function() pulses = pulses + 1 end })
  while channels < 20 do
    channels = channels + (use(mage, "beam") and 1 or 0)
    rpg.tick()
  end
  rpg.tick(20)
  lu.assertEquals(pulses, 60)
end

function TestAbilityTimes.test_a_cut_goes_on_through_as_many_charges_as_it_covers()
  rpg.ability("dash", { cooldown = 4, charges = 3 })
  for cut, expected in pairs({ [1] = { 0, 3 }, [4] = { 1, 4 }, [9] = { 2, 3 }, [12] = { 3, 0 }, [9e11] = { 3, 0 } }) do
    rpg.reset_cooldown(mage, "dash")
    for _ = 1, 3 do
      use(mage, "dash")
    end
    mage.dash_ready_in = mage.dash_ready_in - cut
    lu.assertEquals({ mage.dash_charges, mage.dash_ready_in }, expected)
  end
end

function TestAbilityTimes.test_a_cut_of_a_cooldown_at_rest_is_not_saved_up()
  rpg.ability("dash", { cooldown = 4 })
  mage.dash_ready_in = -3
  lu.assertEquals(mage.dash_ready_in, 0)
  use(mage, "dash")
  lu.assertEquals(mage.dash_ready_in, 4)
end

function TestAbilityTimes.test_the_clock_and_the_spent_charges_follow_each_other()
  rpg.ability("dash", { cooldown = 4, charges = 2 })
  mage.dash_ready_in, orc.dash_spent = 1, 2
  lu.assertEquals({ mage.dash_spent, orc.dash_ready_in }, { 1, 4 })
  rpg.tick(10)
  orc.dash_spent = 0
  lu.assertEquals({ mage.dash_charges, orc.dash_ready_in }, { 2, 0 })
end

function TestAbilityTimes.test_a_game_of_turns_stops_the_clock_and_lowers_it_by_hand()
  rpg.ability("dash", { cooldown = 2 })
  mage:set_base("cooldown_rate", 0)
  use(mage, "dash")
  for left = 2, 1, -1 do
    rpg.tick(50)
    lu.assertEquals({ mage.dash_ready_in, mage.dash_ready }, { left, false })
    mage.dash_ready_in = mage.dash_ready_in - 1
  end
  lu.assertTrue(mage.dash_ready)
end

-- Targets ---------------------------------------------------------------------------------------------

TestAbilityTargets = { setUp = set_up }

function TestAbilityTargets.test_a_death_interrupts_every_cast_and_channel_at_once_even_if_revived()
  local witch = rpg.spawn("witch")
  rpg.ability("bolt", { cast_time = 1, cost = { mana = 10 }, on_use = fixture.noting("used") })
  rpg.ability("drain", { channel_time = 3, on_channel = fixture.noting("pulse") })
  rpg.trait("phoenix", { on_died = function(self) self.owner:revive() end })
  orc:grant("phoenix")
  use(mage, "bolt", orc)
  use(witch, "drain", orc)
  rpg.tick(5)
  orc:take_damage(500)
  noted("bolt target", "drain target")
  rpg.tick(30)
  noted()
  lu.assertEquals({ mage.mana, mage.casting, witch.casting, orc.alive }, { 100, false, false, true })
end

function TestAbilityTargets.test_one_begun_on_a_corpse_goes_on_until_it_dies_again()
  rpg.ability("feast", { cast_time = 1, channel_time = 9, on_channel = fixture.noting("pulse") })
  orc.hp = 0
  use(mage, "feast", orc)
  rpg.tick(20)
  orc:revive()
  rpg.tick(10)
  orc.hp = 0
  noted("pulse", "pulse", "feast target")
end

function TestAbilityTargets.test_a_channel_that_kills_its_target_ends_there()
  rpg.ability("drain", { channel_time = 9, on_channel = function(_, target) fixture.note(target:take_damage(60)) end })
  use(mage, "drain", orc)
  rpg.tick(50)
  noted("60", "drain target", "40")
end

function TestAbilityTargets.test_range_is_a_stat_and_holds_for_entities_and_points()
  rpg.ability("bolt", { range = 5, tags = "spell" })
  orc.x, orc.y = 3, 4
  lu.assertTrue(can_use(mage, "bolt", orc) and can_use(mage, "bolt", { z = -5 }))
  lu.assertTrue(can_use(mage, "bolt") and can_use(mage, "bolt", "north"))
  orc.z = 0.1
  refused("range", use(mage, "bolt", orc))
  refused("range", use(mage, "bolt", { x = 4, y = 4 }))
  lu.assertTrue(mage.bolt_ready)
  mage:modify({ tag = "range.spell", add = 1 })
  lu.assertTrue(use(mage, "bolt", orc))
end

function TestAbilityTargets.test_range_is_tested_again_as_a_cast_ends_and_at_each_pulse()
  rpg.ability("bolt", { range = 5, cast_time = 1, cost = { mana = 10 } })
  rpg.ability("drain", { range = 5, channel_time = 9, on_channel = fixture.note_tick })
  orc:chase("x", 100, { rate = 2 })
  use(mage, "drain", orc)
  rpg.tick(30)
  noted("10", "20", "drain range")
  mage.x = 2
  lu.assertTrue(use(mage, "bolt", orc))
  rpg.tick(10)
  noted("bolt range")
  lu.assertEquals(mage.mana, 100)
end

function TestAbilityTargets.test_a_target_that_is_no_entity_comes_back_as_it_is()
  local seen
  rpg.ability("mark", { cast_time = 0.1, on_use = function(_, target) seen = target end })
  for _, target in ipairs({ { x = 1, label = "here" }, { orc }, "north", 7, false }) do
    use(mage, "mark", target)
    rpg.tick()
    lu.assertIs(seen, target)
  end
end

-- Toggles, shared cooldowns and learning ----------------------------------------------------------------

TestAbilityKinds = { setUp = set_up }

function TestAbilityKinds.test_a_toggle_is_paid_for_only_when_it_is_switched_on()
  rpg.buff("stance", { modifiers = { { "attack", add = 5 } } })
  rpg.ability("stance", { toggle = "stance", cost = { mana = 60 }, cooldown = 5, on_use = fixture.noting("on") })
  use(mage, "stance")
  lu.assertEquals({ mage.attack, mage.mana, mage.stance_ready, mage:buff("stance").source }, { 15, 40, true, mage })
  lu.assertTrue(rpg.inspect_ability(mage, "stance").on)
  lu.assertTrue(use(mage, "stance"))
  lu.assertEquals({ mage.attack, mage.mana, mage.stance_ready, mage.stance_ready_in }, { 10, 40, false, 5 })
  refused("cooldown", use(mage, "stance"))
  noted("on")
end

function TestAbilityKinds.test_a_toggle_follows_its_buff_and_one_that_is_refused_costs_nothing()
  rpg.buff("stance", { duration = 1, tags = "form" })
  rpg.buff("fixed", { immune = "form" })
  rpg.ability("shift", { toggle = "stance", cost = { mana = 10 }, cast_time = 0.5 })
  use(mage, "shift")
  rpg.tick(14)
  lu.assertTrue(rpg.inspect_ability(mage, "shift").on)
  rpg.tick()
  lu.assertFalse(rpg.inspect_ability(mage, "shift").on)
  mage:apply("fixed")
  use(mage, "shift")
  rpg.tick(5)
  noted("shift immune")
  lu.assertEquals(mage.mana, 90)
end

function TestAbilityKinds.test_abilities_share_a_cooldown_or_another_abilitys_charges()
  rpg.cooldown("potion", { duration = 6, charges = 2, tags = "item" })
  rpg.ability("red", { shares = "potion", cooldown = 1 })
  rpg.ability("blue", { shares = { "potion", "red", "potion" } })
  mage:modify({ tag = "cooldown.item", more = -0.5 })
  use(mage, "blue")
  lu.assertEquals({ mage.potion_charges, mage.potion_ready_in, mage.red_ready_in }, { 1, 3, 1 })
  refused("cooldown", use(mage, "red"))
  rpg.tick(10)
  use(mage, "red")
  rpg.reset_cooldown(mage, "red")
  lu.assertEquals({ mage.red_ready, mage.blue_ready, orc.blue_ready }, { false, false, true })
  rpg.reset_cooldown(mage, "potion")
  lu.assertTrue(mage.blue_ready)
end

function TestAbilityKinds.test_a_global_cooldown_starts_with_the_cast_and_does_not_stop_it()
  rpg.cooldown("global", { duration = 1.5, starts_with_cast = true })
  rpg.ability("bolt", { shares = "global", cast_time = 1, cooldown = 9, on_use = fixture.note_tick })
  rpg.ability("jab", { shares = "global" })
  lu.assertTrue(mage.bolt_ready and use(mage, "bolt") and use(orc, "bolt"))
  rpg.interrupt(orc)
  rpg.tick(10)
  noted("bolt interrupted", "10")
  lu.assertEquals({ mage.global_ready_in, mage.global_spent, mage.bolt_ready_in }, { 0.5, 1, 9 })
  lu.assertEquals({ orc.global_ready_in, orc.bolt_ready_in }, { 0.5, 0 })
  refused("cooldown", use(mage, "jab"))
  rpg.tick(5)
  lu.assertTrue(use(mage, "jab"))
  lu.assertEquals(mage.global_ready_in, 1.5)
end

function TestAbilityKinds.test_formulas_read_the_level_which_modifiers_raise_without_teaching_it()
  rpg.ability("bolt", { learned = true, cost = { mana = "10 * bolt_level" }, when = "bolt_level < 9", tags = "spell" })
  mage:modify({ tag = "level.spell", add = 1 })
  refused("unlearned", use(mage, "bolt"))
  lu.assertTrue(rpg.learn_ability(mage, "bolt", 3) and rpg.learn_ability(orc, "bolt"))
  lu.assertTrue(use(mage, "bolt") and use(orc, "bolt"))
  lu.assertEquals({ mage.bolt_level, mage.mana, orc.mana }, { 4, 60, 90 })
  rpg.learn_ability(mage, "bolt", 8)
  refused("unavailable", use(mage, "bolt"))
end

function TestAbilityKinds.test_an_item_can_teach_one()
  rpg.ability("bolt", { learned = true })
  rpg.item("wand", { slot = "hand", modifiers = { { "bolt_learned", at_least = 2 } } })
  mage:equip("wand")
  lu.assertEquals({ mage.bolt_ready, mage.bolt_level, rpg.list_abilities(mage)[1].name }, { true, 2, "bolt" })
  mage:unequip("hand")
  lu.assertEquals({ mage.bolt_ready, rpg.list_abilities(mage) }, { false, {} })
end

function TestAbilityKinds.test_forgetting_ends_its_cast_and_its_toggle_but_not_its_cooldown()
  rpg.buff("stance")
  rpg.ability("bolt", { learned = true, cast_time = 1 })
  rpg.ability("shift", { learned = true, toggle = "stance", cooldown = 5 })
  for _, name in ipairs({ "shift", "bolt" }) do
    rpg.learn_ability(mage, name)
    use(mage, name)
  end
  rpg.forget_ability(mage, "shift")
  lu.assertEquals({ mage:has("stance"), mage.casting }, { false, true })
  rpg.forget_ability(mage, "bolt")
  noted("bolt unlearned")
  rpg.learn_ability(mage, "shift")
  refused("cooldown", use(mage, "shift"))
end

function TestAbilityKinds.test_a_flag_blocks_or_interrupts_in_its_own_name_and_by_the_abilitys_tags()
  rpg.flag("winded", { base = "mana < 50" })
  rpg.ability("bolt", { cast_time = 1, blocked_by = "up", interrupted_by = { "stunned", "winded" }, tags = "spell" })
  use(mage, "bolt")
  mage.up = true
  mage:modify({ "stunned", set = true, only = "attack" })
  noted()
  mage:chase("mana", 0, { rate = 100 })
  rpg.tick(5)
  noted()
  rpg.tick()
  noted("bolt winded")
  refused("winded", use(mage, "bolt"))
  use(orc, "bolt")
  orc:modify({ "stunned", set = true, only = "spell" })
  noted("bolt stunned")
end

function TestAbilityKinds.test_a_list_has_those_that_are_open_or_learned_with_their_state()
  rpg.ability("dash", { cooldown = 4, charges = 2 })
  rpg.ability("secret", { learned = true })
  rpg.ability("bolt", { learned = true, cast_time = 2, blocked_by = "up" })
  rpg.learn_ability(mage, "bolt", 3)
  use(mage, "dash")
  use(mage, "bolt")
  mage.up = true
  rpg.tick(10)
  lu.assertEquals(rpg.list_abilities(mage), {
    { name = "dash", ready = false, reason = "casting", charges = 1, max_charges = 2, cooldown = 4, ready_in = 3,
      casting = false, on = false },
    { name = "bolt", ready = false, reason = "up", level = 3, charges = 1, max_charges = 1, cooldown = 0, ready_in = 0,
      casting = true, on = false },
  })
  lu.assertEquals(rpg.inspect_ability(mage, "secret").level, 0)
end

function TestAbilityKinds.test_one_who_goes_through_hundreds_keeps_each_cooldown()
  for i = 1, 200 do
    rpg.ability("a" .. i, { cooldown = i % 2 == 0 and 100 or 0.1 })
  end
  for i = 1, 200 do
    use(mage, "a" .. i)
    rpg.tick()
  end
  for i = 1, 200 do
    lu.assertAlmostEquals(mage["a" .. i .. "_ready_in"], i % 2 == 0 and 100 - (201 - i) / 10 or 0, 1e-9)
  end
end

function TestAbilityKinds.test_mistakes_define_nothing()
  rpg.ability("open")
  local stats = #rpg.definitions("stat")
  rejects(function() rpg.ability("a", { shares = "opem" }) end, "ability 'a'", "did you mean 'open'?")
  rejects(function() rpg.ability("a", { toggle = "none" }) end, "unknown buff 'none'")
  rejects(function() rpg.ability("a", { blocked_by = "attack" }) end, "'attack'", "flag")
  rejects(function() rpg.ability("a", { cost = { attack = 1 } }) end, "'attack'", "resource")
  rejects(function() rpg.ability("a", { range = "a_level" }) end, "'a_level'")
  rejects(function() rpg.ability("a", { cooldown = 1, when = "hp" }) end, "when", "a boolean is needed")
  rejects(function() rpg.cooldown("a") end, "'duration'")
  rejects(function() rpg.cooldown("open", { duration = 1 }) end, "already")
  lu.assertEquals({ #rpg.definitions("stat"), rpg.definitions("ability") }, { stats, { "open" } })
  rpg.ability("a", { learned = true })
  rejects(function() rpg.learn_ability(mage, "open") end, "open to all")
  rejects(function() rpg.learn_ability(mage, "a", -1) end, "level")
  rejects(function() rpg.reset_cooldown(mage, "opem") end, "did you mean 'open'?")
end

-- Saves and reloads -----------------------------------------------------------------------------------

TestAbilitySaves = { setUp = set_up }

function TestAbilitySaves.test_a_load_in_every_tick_loses_no_remainder()
  local function ticks_of_uses(is_loaded)
    local ticks = {}
    start()
    rpg.ability("jab", { cast_time = 0.23, cooldown = 0.34, on_use = function() ticks[#ticks + 1] = rpg.now() end })
    rpg.ability("bolt", { cast_time = 0.17, on_use = function() ticks[#ticks + 1] = -rpg.now() end })
    for _ = 1, 60 do
      if is_loaded then rpg.load((rpg.save())) end
      use(mage, "jab")
      use(orc, "bolt")
      rpg.tick()
    end
    return ticks
  end
  lu.assertEquals(ticks_of_uses(true), ticks_of_uses(false))
end

function TestAbilitySaves.test_a_loaded_cast_keeps_its_target_of_any_kind_and_a_level_is_kept()
  local function keep_target(e, target) e.data.seen = target end
  rpg.ability("mark", { learned = true, cast_time = 1, range = 9, on_use = keep_target })
  rpg.learn_ability(mage, "mark", 3)
  for _, target in ipairs({ orc, { x = 1, near = orc }, "north" }) do
    use(mage, "mark", target)
    rpg.load((rpg.save()))
    rpg.tick(10)
    lu.assertEquals({ mage.data.seen, mage.mark_level }, { target, 3 })
  end
  use(mage, "mark", { x = 9 })
  rpg.load((rpg.save()))
  mage.x = -1
  rpg.tick(10)
  noted("mark range")
end

function TestAbilitySaves.test_a_loaded_cast_still_ends_with_a_living_target_only()
  rpg.ability("bolt", { cast_time = 1, on_use = fixture.noting("used") })
  use(mage, "bolt", orc)
  rpg.load((rpg.save()))
  orc.hp = 0
  noted("bolt target")
  use(mage, "bolt", orc)
  rpg.load((rpg.save()))
  rpg.tick(10)
  noted("used")
end

function TestAbilitySaves.test_a_reload_in_mid_cast_gives_it_the_new_flags_range_and_channel()
  local modules = require "reloaded.bodies"
  local function bolt(options)
    options.cast_time = 1
    return function() rpg.ability("bolt", options) end
  end
  modules.load(bolt({}))
  use(mage, "bolt", orc)
  modules.reload(bolt({ interrupted_by = "up" }))
  mage.up = true
  noted("bolt up")
  use(orc, "bolt", { x = 5 })
  modules.reload(bolt({ range = 4 }))
  rpg.tick(10)
  noted("bolt range")
  use(mage, "bolt", orc)
  modules.reload(bolt({ channel_time = 2, on_channel = function(_, target) fixture.note(target.name) end }))
  rpg.tick(40)
  noted("orc", "orc")
end

function TestAbilitySaves.test_a_reload_keeps_levels_and_running_shared_cooldowns()
  local modules = require "reloaded.bodies"
  local function content(seconds)
    return function()
      rpg.cooldown("global", { duration = seconds })
      rpg.ability("bolt", { learned = true, shares = "global" })
    end
  end
  modules.load(content(4))
  rpg.learn_ability(mage, "bolt", 2)
  use(mage, "bolt")
  rpg.tick(10)
  modules.reload(content(1))
  rpg.tick(29)
  refused("cooldown", use(mage, "bolt"))
  rpg.tick()
  lu.assertEquals({ use(mage, "bolt"), mage.global_ready_in, mage.bolt_level }, { true, 1, 2 })
end
