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
