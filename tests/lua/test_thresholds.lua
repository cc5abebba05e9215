-- A value that stays on its side of every level it is compared with tells no one, which must change nothing.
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

function TestThresholds.test_stats_waits_and_watchers_miss_no_step_across_a_level()
  for _, level in ipairs({ 0, 0.000002, -0.5, 1, 1000, -4096, 123456789.5, 8e9 }) do
    fixture.world()
    rpg.var("n", 0)
    rpg.var("level", level)
    local e, watched, woken = rpg.spawn("e"), nil, nil
    e:modify { { "attack", add = 1, when = "n < level" }, { "attack", add = 2, when = "alive and level <= n" },
      { "attack", add = 4, when = "n == level" }, { "max_hp", add = 1, when = "n > 2 * level + 1" } }
    e:watch("n", function(new) watched = new end)
    rpg.rule("above", { each = true, run = function()
      while true do
        rpg.wait_until("n > level")
        woken = rpg.now()
        rpg.wait()
      end
    end })
    rpg.tick()
    for _ = 1, 300 do
      local was = e.n
      e.n = level + rpg.random(-2, 2) * ({ 0.000001, 0.01, 1, 1e3, 1e9 })[rpg.random(5)]
      rpg.tick()
      lu.assertEquals(e.attack, e.n < level and 11 or e.n == level and 16 or 12)
      lu.assertEquals(e.max_hp, e:eval("n > 2 * level + 1") and 101 or 100)
      lu.assertEquals(woken == rpg.now(), e.n > level)
      lu.assertTrue(e.n == was or watched == e.n)
    end
  end
end

function TestThresholds.test_a_formula_that_takes_the_number_itself_follows_every_change()
  fixture.world()
  local e = rpg.spawn("e")
  e:modify { "attack", add = 1, when = "hp < 10" }
  for hp = 90, 80, -1 do
    e.hp = hp
    lu.assertEquals(e.attack, 10)
  end
  e:modify { "attack", add = "hp" }
  for hp = 79, 70, -1 do
    lu.assertEquals(e.attack, 10 + hp + 1)
    e.hp = hp
  end
end
