-- Conditions that compare a value with a level take a shorter way, which must change nothing.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestThresholds = {}

function TestThresholds.test_they_trigger_at_the_same_ticks_as_polled_conditions()
  fixture.world()
  rpg.var("level", 2)
  local triggers = { formula = {}, polled = {} }
  local levels = { "3", "level", "world.level", "max_hp / 25", "hp - level", "min(level, 4) + attack / 10",
    "pick(stunned, 1, 5)", "distance(level, 0)", "level * 2 or stunned", "(level + 1) * (level - 1)" }
  for _, comparison in ipairs({ "<", "<=", ">", ">=", "==", "~=" }) do
    for _, level in ipairs(levels) do
      local formula = ("hp %s %s"):format(comparison, level)
      for kind, when in pairs({ formula = formula, polled = function(e) return e:eval(formula) end }) do
        rpg.rule(kind .. formula, {
          each = true, when = when,
          run = function() table.insert(triggers[kind], formula .. " at " .. rpg.now()) end,
        })
      end
    end
  end
  local e = rpg.spawn("e")
  local changes = {
    function() e.hp = rpg.random(6) end,
    function() e.hp = rpg.random(6) end,
    function() e.level = rpg.random(5) end,
    function() rpg.world.level = rpg.random(5) end,
    function() e:set_base("max_hp", 25 * rpg.random(5)) end,
    function() e:set_base("stunned", not e.stunned) end,
  }
  for _ = 1, 300 do
    changes[rpg.random(#changes)]()
    rpg.tick()
  end
  lu.assertTrue(#triggers.polled > 1000)
  lu.assertEquals(triggers.formula, triggers.polled)
end
