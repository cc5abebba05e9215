local lu = require "luaunit"
local support = require "support"
local pass, refused, rejects, share = support.pass, support.refused, support.rejects, support.share

local procs, hero

local function trying(name)
  return function() return procs.try(hero, name) end
end

TestProcs = {}

function TestProcs.setUp()
  procs = support.start("procs")
  hero = rpg.spawn("hero")
end

function TestProcs.test_chance_is_open_to_modifiers()
  procs.define("ignite", { chance = 0, tags = "fire" })
  refused("chance", procs.try(hero, "ignite"))
  hero:modify({ { "ignite_proc_chance", add = 0.1 }, { tag = "proc_chance.fire", inc = 2 } })
  lu.assertAlmostEquals(share(2000, trying("ignite")), 0.3, 0.03)
end

function TestProcs.test_pseudo_random_chance_keeps_the_average_and_bounds_the_drought()
  procs.define("bash", { chance = 0.25, pseudo_random = true })
  local drought, longest, repeats = 0, 0, 0
  local rate = share(6000, function()
    local fired = procs.try(hero, "bash")
    repeats = repeats + (fired and drought == 0 and 1 or 0)
    drought = fired and 0 or drought + 1
    longest = math.max(longest, drought)
    return fired
  end)
  lu.assertAlmostEquals(rate, 0.25, 0.01)
  lu.assertTrue(longest <= 11, "the step for 25% is 8.47%, so the twelfth try is certain")
  lu.assertAlmostEquals(repeats / (rate * 6000), 0.0847, 0.02)
end

function TestProcs.test_pseudo_random_chance_at_its_extremes()
  for chance, margin in pairs({ [0] = 0, [0.009] = 0.002, [0.8] = 0.02, [1] = 0 }) do
    local name = "luck " .. chance
    procs.define(name, { chance = chance, pseudo_random = true })
    lu.assertAlmostEquals(share(chance == 0.009 and 6000 or 1000, trying(name)), chance, margin)
  end
end

function TestProcs.test_procs_per_minute_do_not_depend_on_how_often_they_are_tried()
  procs.define("crusader", { per_minute = 12 })
  for _, gap in ipairs({ 0.5, 3 }) do
    local fired = share(1200 / gap, function()
      pass(gap)
      return procs.try(hero, "crusader")
    end)
    lu.assertAlmostEquals(fired * 60 / gap, 12, 1.5)
  end
end

function TestProcs.test_a_long_pause_counts_as_ten_seconds()
  procs.define("rare", { per_minute = 1.5 })
  lu.assertAlmostEquals(share(400, function()
    pass(40)
    return procs.try(hero, "rare")
  end), 0.25, 0.06)
end

function TestProcs.test_a_cooldown_survives_reequipping_clears_and_death()
  procs.define("second wind", { cooldown = 30 })
  local fired = 0
  rpg.item("charm", {
    slot = "neck",
    on_took_damage = function(self) fired = fired + (procs.try(self.owner, "second wind") and 1 or 0) end,
  })
  hero:equip("charm")
  hero:take_damage(1)
  pass(29.9)
  hero:equip("charm")
  hero:clear_buffs()
  hero:take_damage(5000)
  hero:revive()
  lu.assertEquals({ fired, procs.ready_in(hero, "second wind") }, { 1, 0.1 })
  refused("cooldown", procs.try(hero, "second wind"))
  pass(0.1)
  hero:modify({ tag = "proc_cooldown", inc = -0.5 })
  hero:take_damage(1)
  lu.assertEquals({ fired, procs.ready_in(hero, "second wind") }, { 2, 15 })
end

function TestProcs.test_killed_recently()
  rpg.stat("attack", { base = 10 })
  hero:modify({ "attack", more = 1, when = "killed_recently" })
  for _ = 1, 2 do
    rpg.spawn("rat"):take_damage(1000, { source = hero })
    pass(3.9)
    lu.assertEquals(hero.attack, 20)
  end
  pass(0.1)
  lu.assertEquals(hero.attack, 10)
end

function TestProcs.test_a_recently_of_the_games_own()
  procs.recently("mauled", { on = "took_damage", duration = 1, when = function(_, ev) return ev.amount > 50 end })
  hero:take_damage(50)
  lu.assertFalse(hero.mauled)
  hero:take_damage(51)
  lu.assertTrue(hero.mauled)
  pass(1)
  lu.assertFalse(hero.mauled)
end

function TestProcs.test_the_despawned_and_mistakes()
  procs.define("bash")
  rejects(function() procs.define("a", { chanse = 1 }) end, "did you mean 'chance'?")
  rejects(function() procs.define("a", { chance = 1, per_minute = 1 }) end, "per_minute", "chance")
  rejects(function() procs.try(hero, "bsah") end, "unknown proc 'bsah' (did you mean 'bash'?)")
  rejects(function() procs.recently("a", { on = "kiled" }) end, "unknown event 'kiled' (did you mean 'killed'?)")
  rejects(function() procs.recently("a") end, "'on' must be a string")
  hero:despawn()
  refused("gone", procs.try(hero, "bash"))
  refused("gone", procs.ready_in(hero, "bash"))
end
