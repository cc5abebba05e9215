local lu = require "luaunit"
local support = require "support"

local MODULES = { "abilities", "combat", "statuses", "procs", "loot", "turns" }

--- A little of every module in one fight. Returns the figures that it ends with.
local function fight()
  local abilities, combat, procs = require "rpg.abilities", require "rpg.combat", require "rpg.procs"
  procs.define("bash", { cooldown = 5 })
  abilities.define("mend", { cast_time = 2, on_use = function(caster) caster:heal(500) end })
  abilities.define("smite", {
    on_use = function(caster, target)
      combat.hit(caster, target, { damage = { fire = 100 } })
      target:apply("burn", { source = caster, params = { per_second = 10 } })
      if procs.try(caster, "bash") then
        require("rpg.turns").apply(target, "stun", { turns = 1 })
      end
    end,
  })
  local hero, orc = rpg.spawn("hero"), rpg.spawn("orc", { fire_res = 0.5 })
  hero:modify({ "damage", more = 1, only = combat.against("burn") })
  abilities.use(orc, "mend")
  abilities.use(hero, "smite", orc)
  abilities.use(hero, "smite", orc)
  support.pass(10)
  return { orc.hp, orc.stunned, orc.casting }
end

TestTogether = {}

function TestTogether.test_every_module_loads_before_and_after_every_other()
  for _, first in ipairs(MODULES) do
    for _, second in ipairs(MODULES) do
      support.start(first, second, table.unpack(MODULES))
      lu.assertEquals(fight(), { 1000 - 50 - 100 - 20, true, false }, first .. " then " .. second)
    end
  end
end

function TestTogether.test_a_module_needs_no_declarations_and_reaches_entities_that_exist()
  for _, name in ipairs(MODULES) do
    rpg.reset()
    local e = rpg.spawn("e")
    lu.assertIsTable(require("rpg." .. name))
    lu.assertEquals(e.data, {})
  end
  support.start()
  local e = rpg.spawn("e")
  require "rpg.procs"
  rpg.spawn("rat"):take_damage(1000, { source = e })
  lu.assertTrue(e.killed_recently)
end

-- An error in any of the library's hooks would be reported, and fail this.
function TestTogether.test_play_that_kills_clears_and_despawns_from_inside_hooks()
  local abilities, combat, _, procs, loot, turns = support.start(table.unpack(MODULES))
  local fighters, used = {}, 0
  local function anyone() return fighters[rpg.random(#fighters)] end
  local function strike(caster, target)
    used = used + 1
    combat.hit(caster, target, { damage = { physical = { 50, 300 }, cold = 20 } })
  end
  combat.against("control")
  procs.define("chaos", { chance = 0.15, pseudo_random = true })
  abilities.define("jab", { cooldown = 0.3, charges = 2, cost = { hp = 5 }, on_use = strike })
  abilities.define("ray", { cast_time = 0.2, channel_time = 0.4, channel_period = 0.1, on_channel = strike })
  rpg.item("ring", { slot = "hand" })
  loot.set("Band", { pieces = { "ring" }, bonuses = { { modifiers = { { "thorns", add = 40 } } } } })
  local actions = {
    function(e) abilities.use(e, "jab", anyone()) end,
    function(e) abilities.use(e, "ray", anyone()) end,
    function(e) abilities.use(e, "ray", anyone()) end,
    function(e) abilities.reset(e, "jab") end,
    function(e) abilities.interrupt(e) end,
    function(e) e:apply(({ "stun", "silence", "burn", "bleed" })[rpg.random(4)], { source = anyone() }) end,
    function(e) turns.apply(e, "root", { turns = 1, source = anyone() }) end,
    function(e) return turns.start(e) or turns.finish(e) end,
    function(e) return e:unequip("hand") or e:equip("ring") end,
    function(e) e:clear_buffs() end,
    function(e) return e:revive() or rpg.chance(0.3) and e:despawn() end,
  }
  local function act(e) actions[rpg.random(#actions)](e) end
  local meddler = { each = true, reentrant = false }
  for event in ("dealing_damage took_damage receiving_buff gained_buff lost_buff cast_started ability_used "
    .. "ability_interrupted evaded turn_started turn_ended equipped"):gmatch("%S+") do
    meddler["on_" .. event] = function(self) return procs.try(self.owner, "chaos") and act(self.owner) end
  end
  rpg.trait("meddler", meddler)
  for _ = 1, 1500 do
    for place = 1, 4 do
      if not fighters[place] or not fighters[place].valid and rpg.chance(0.2) then
        fighters[place] = rpg.spawn("fighter", { evasion = 20, crit_chance = 0.2, leech = 0.2 })
      end
      local e = fighters[place]
      act(e)
      lu.assertTrue(not e.valid or e.jab_spent >= 0 and e.jab_spent <= 2)
      lu.assertTrue(not e.valid or #e:buffs("casting") <= 1)
      lu.assertTrue(not e.valid or e.jab_spent == 0 or e.jab_ready_in > 0, "a spent charge is on its way back")
      lu.assertFalse(e.valid and e.stunned and e.casting)
      lu.assertTrue(not e.valid or (e.thorns == 40) == (e:item("hand") ~= nil))
    end
    rpg.tick()
  end
  lu.assertTrue(used > 200)
end
