local lu = require "luaunit"
local support = require "support"
local pass, refused, rejects = support.pass, support.refused, support.rejects

local abilities, mage, troll, log

local function note(word)
  return function(_, target) log[#log + 1] = ("%s %s at %d"):format(word, target and target.name or "-", rpg.now()) end
end

TestAbilities = {}

function TestAbilities.setUp()
  abilities, log = support.start("abilities"), {}
  rpg.buff("stun", { duration = 1, modifiers = { { "stunned", set = true } } })
  rpg.buff("hush", { duration = 5, modifiers = { { "silenced", set = true } } })
  rpg.trait("listener", {
    each = true,
    on_ability_interrupted = function(_, ev) log[#log + 1] = ev.ability .. " " .. ev.reason end,
  })
  mage, troll = rpg.spawn("mage"), rpg.spawn("troll")
end

function TestAbilities.test_an_instant_ability_costs_and_cools_down()
  abilities.define("ice nova", { cost = { mana = 30 }, cooldown = 3, on_use = note("nova") })
  lu.assertTrue(abilities.use(mage, "ice nova", troll))
  lu.assertEquals({ log, mage.mana, mage.ice_nova_ready_in }, { { "nova troll at 0" }, 70, 3 })
  pass(2.9)
  refused("cooldown", abilities.use(mage, "ice nova"))
  lu.assertTrue(troll.ice_nova_ready)
  pass(0.1)
  lu.assertTrue(abilities.can_use(mage, "ice nova"))
  lu.assertEquals(mage.mana, 70)
end

function TestAbilities.test_cooldowns_are_exact_at_sixty_ticks_a_second()
  rpg.reset({ tick_rate = 60 })
  abilities = require "rpg.abilities"
  abilities.define("dash", { cooldown = 7, charges = 2 })
  local e = rpg.spawn("e")
  abilities.use(e, "dash")
  abilities.use(e, "dash")
  for charges = 0, 1 do
    rpg.tick(7 * 60 - 1)
    lu.assertEquals(e.dash_charges, charges)
    rpg.tick()
    lu.assertEquals(e.dash_charges, charges + 1)
  end
end

function TestAbilities.test_costs_are_all_paid_or_none_and_never_kill()
  abilities.define("pact", { cost = { mana = 60, hp = "0.5 * max_hp" } })
  lu.assertTrue(abilities.use(mage, "pact"))
  mage.mana = 100
  refused("cost", abilities.use(mage, "pact"))
  lu.assertEquals({ mage.hp, mage.mana }, { 500, 100 })
end

function TestAbilities.test_charges_come_back_one_at_a_time()
  abilities.define("dash", { cooldown = 2, charges = 3 })
  abilities.use(mage, "dash")
  pass(1)
  abilities.use(mage, "dash")
  abilities.use(mage, "dash")
  refused("cooldown", abilities.use(mage, "dash"))
  local seen = {}
  for second = 1, 7 do
    pass(1)
    seen[second] = mage.dash_charges
  end
  lu.assertEquals(seen, { 1, 1, 2, 2, 3, 3, 3 })
  abilities.use(mage, "dash")
  pass(1.9)
  lu.assertEquals(mage.dash_charges, 2)
  pass(0.1)
  lu.assertEquals(mage.dash_charges, 3)
end

function TestAbilities.test_modifiers_reach_numbers_by_name_role_and_tag()
  rpg.trait("adept", { modifiers = { { tag = "cost.spell", inc = -0.25 }, { tag = "cooldown", more = -0.5 } } })
  abilities.define("bolt", { cost = { mana = 40 }, cooldown = 4, cast_time = 2, tags = "spell.fire" })
  abilities.define("kick", { cost = { mana = 40 } })
  mage:grant("adept")
  mage:modify({ { "bolt_max_charges", add = 1 }, { tag = "cast_time.spell.fire", set = 0 } })
  lu.assertEquals({ mage.bolt_mana_cost, mage.kick_mana_cost, mage.bolt_cooldown }, { 30, 40, 2 })
  lu.assertEquals(mage:explain("bolt_mana_cost").modifiers[1].from, "adept")
  lu.assertTrue(abilities.use(mage, "bolt") and abilities.use(mage, "bolt"))
  lu.assertEquals(mage.mana, 40)
end

function TestAbilities.test_the_cooldown_rate_acts_on_a_running_cooldown()
  abilities.define("dash", { cooldown = 4 })
  abilities.use(mage, "dash")
  pass(1)
  mage:modify({ "cooldown_rate", inc = 2 })
  pass(0.9)
  lu.assertFalse(mage.dash_ready)
  pass(0.1)
  lu.assertTrue(mage.dash_ready)
end

function TestAbilities.test_a_cooldown_can_be_shortened_or_reset()
  abilities.define("dash", { cooldown = 4, charges = 2 })
  abilities.use(mage, "dash")
  abilities.use(mage, "dash")
  mage.dash_ready_in = mage.dash_ready_in - 5
  lu.assertEquals({ mage.dash_charges, mage.dash_ready_in }, { 1, 3 })
  mage.dash_ready_in = 0
  lu.assertEquals({ mage.dash_charges, mage.dash_ready_in }, { 2, 0 })
  abilities.use(mage, "dash")
  abilities.use(mage, "dash")
  pass(1)
  abilities.reset(mage, "dash")
  lu.assertEquals({ mage.dash_charges, mage.dash_ready_in }, { 2, 0 })
  pass(10)
  lu.assertEquals(mage.dash_charges, 2)
end

function TestAbilities.test_a_cooldown_outlasts_a_clear_and_runs_on_in_death()
  abilities.define("dash", { cooldown = 4 })
  abilities.use(mage, "dash")
  mage:clear_buffs()
  refused("cooldown", abilities.use(mage, "dash"))
  mage.hp = 0
  refused("dead", abilities.use(mage, "dash"))
  pass(4)
  mage:revive()
  lu.assertTrue(abilities.use(mage, "dash"))
end

function TestAbilities.test_a_cast_takes_effect_and_is_paid_at_its_end()
  abilities.define("bolt", { cost = { mana = 30 }, cast_time = 1.5, cooldown = 2, on_use = note("bolt") })
  abilities.use(mage, "bolt", troll)
  refused("casting", abilities.use(mage, "bolt", troll))
  pass(1.4)
  lu.assertEquals({ log, mage.mana, mage.casting }, { {}, 100, true })
  pass(0.1)
  lu.assertEquals({ log, mage.mana, mage.casting, mage.bolt_ready_in }, { { "bolt troll at 15" }, 70, false, 2 })
end

function TestAbilities.test_a_stun_interrupts_a_cast_which_then_costs_nothing()
  abilities.define("bolt", { cost = { mana = 30 }, cast_time = 2, cooldown = 9, on_use = note("bolt") })
  abilities.use(mage, "bolt", troll)
  pass(1)
  mage:apply("stun")
  lu.assertFalse(mage.casting)
  refused("stunned", abilities.use(mage, "bolt", troll))
  pass(3)
  lu.assertEquals({ log, mage.mana, mage.bolt_ready }, { { "bolt stunned" }, 100, true })
end

function TestAbilities.test_silence_blocks_a_cast_but_lets_one_finish()
  abilities.define("bolt", { cast_time = 1, on_use = note("bolt") })
  abilities.define("kick", { while_silenced = true })
  abilities.use(mage, "bolt", troll)
  mage:apply("hush")
  pass(1)
  lu.assertEquals(log, { "bolt troll at 10" })
  refused("silenced", abilities.use(mage, "bolt", troll))
  lu.assertTrue(abilities.use(mage, "kick"))
end

function TestAbilities.test_while_stunned()
  abilities.define("break free", { while_stunned = true, cast_time = 0.5, on_use = note("free") })
  mage:apply("stun")
  lu.assertTrue(abilities.use(mage, "break free"))
  abilities.use(troll, "break free")
  troll:apply("stun")
  pass(0.5)
  lu.assertEquals(log, { "free - at 5", "free - at 5" })
end

function TestAbilities.test_every_way_in_which_a_cast_fails_is_told()
  abilities.define("bolt", { cost = { mana = 30 }, cast_time = 1, on_use = note("bolt") })
  for _, spoil in ipairs({
    function(caster) caster.mana = 0 end,
    function(caster) caster.hp = 0 end,
    function(caster) caster:clear_buffs() end,
    function(caster) abilities.interrupt(caster, "moved") end,
    function() troll:despawn() end,
  }) do
    local caster = rpg.spawn("caster")
    abilities.use(caster, "bolt", troll)
    spoil(caster)
    pass(1)
  end
  lu.assertEquals(log, { "bolt cost", "bolt dead", "bolt interrupted", "bolt moved", "bolt target" })
  refused("target", abilities.use(mage, "bolt", troll))
  refused("idle", abilities.interrupt(mage))
  refused("gone", abilities.use(troll, "bolt"))
  refused("gone", abilities.interrupt(troll))
  refused("gone", abilities.reset(troll, "bolt"))
end

function TestAbilities.test_a_channel_follows_the_cast_and_can_be_interrupted()
  abilities.define("drain", { cast_time = 1, channel_time = 3, on_use = note("use"), on_channel = note("drain") })
  abilities.use(mage, "drain", troll)
  pass(4)
  lu.assertEquals(log, { "use troll at 10", "drain troll at 20", "drain troll at 30", "drain troll at 40" })
  log = {}
  mage:modify({ { "drain_cast_time", set = 0 }, { tag = "channel_period", more = -0.5 } })
  abilities.use(mage, "drain", troll)
  pass(0.7)
  refused("casting", abilities.use(mage, "drain", troll))
  mage:apply("stun")
  pass(3)
  lu.assertEquals(log, { "use troll at 40", "drain troll at 45", "drain stunned" })
end

function TestAbilities.test_a_channel_ends_with_its_target()
  abilities.define("drain", { channel_time = 3, on_channel = note("drain") })
  abilities.use(mage, "drain", troll)
  troll:despawn()
  pass(3)
  lu.assertEquals(log, { "drain target" })
end

function TestAbilities.test_when_and_the_ready_flag()
  abilities.define("execute", { when = "hp < max_hp or mana == 0", cooldown = 2, on_use = note("execute") })
  refused("unavailable", abilities.use(mage, "execute"))
  rpg.rule("ai", { each = true, when = "execute_ready", run = function(e) abilities.use(e, "execute") end })
  mage.hp = 10
  pass(4.5)
  lu.assertEquals(log, { "execute - at 1", "execute - at 21", "execute - at 41" })
  troll.hp = 10
  troll:modify({ "execute_ready", set = false, priority = 1 })
  refused("unavailable", abilities.use(troll, "execute"))
end

function TestAbilities.test_events_carry_the_ability_its_target_and_its_tags()
  abilities.define("bolt", { cast_time = 1, tags = { "spell.fire" } })
  local seen = {}
  local function keep(_, ev) seen[#seen + 1] = { ev.ability, ev.target.x, ev.tags } end
  rpg.trait("watcher", { each = true, on_cast_started = keep, on_ability_used = keep })
  abilities.use(mage, "bolt", { x = 4 })
  pass(1)
  local expected = { "bolt", 4, { spell = true, ["spell.fire"] = true } }
  lu.assertEquals(seen, { expected, expected })
end

function TestAbilities.test_mistakes_are_errors_at_the_callers_line_and_define_nothing()
  rejects(function() abilities.define("a", { coldown = 1 }) end, "unknown option 'coldown' (did you mean 'cooldown'?)")
  rejects(function() abilities.define("a", { cost = { mna = 1 } }) end, "resource 'mna' (did you mean 'mana'?)")
  rejects(function() abilities.define("a", { cost = 5 }) end, "'cost' must be a table, not 5")
  rejects(function() abilities.define("a", { cooldown = "max_hpp" }) end, "did you mean 'max_hp'?")
  rejects(function() abilities.define("a", { cooldown = 0 / 0 }) end, "'cooldown' must be")
  rejects(function() abilities.define("a", { when = "hp" }) end, "'when' must be a formula that is true or false")
  rejects(function() abilities.define("a", { tags = { 7 } }) end, "'tags' must be a tag or")
  rejects(function() abilities.define("a", { on_channel = print }) end, "channel_time")
  rejects(function() abilities.define("a", { 1 }) end, "without a name")
  abilities.define("a")
  abilities.define("fireball")
  rejects(function() abilities.define("a") end, "already defined, at", "test_abilities.lua")
  rejects(function() abilities.use(mage, "firebal") end, "unknown ability 'firebal' (did you mean 'fireball'?)")
  rejects(function() abilities.use("fireball", mage) end, "'caster' must be an entity, not 'fireball'")
  rejects(function() abilities.use(mage:apply("stun"), "a") end, "'caster' must be an entity")
end

function TestAbilities.test_names_need_not_be_english_or_single_words()
  abilities.define("火球", { cooldown = 1 })
  abilities.define("1000 cuts", { cooldown = 1 })
  lu.assertTrue(abilities.use(mage, "火球") and abilities.use(mage, "1000 cuts"))
  lu.assertEquals(mage:eval("火球_ready_in + _1000_cuts_ready_in"), 2)
end
