local lu = require "luaunit"

TestBreakPassives = {}

function TestBreakPassives.setUp()
  rpg.reset({ tick_rate = 1 })
  require "break_passives"
end

function TestBreakPassives.test_a_break_stops_modifiers_hooks_periods_and_auras_while_it_lasts()
  local troll, cub = rpg.spawn("troll", { archetype = "troll" }), rpg.spawn("cub", { tags = { "cub" } })
  local function figures()
    local removed = troll:take_damage(40)
    local wounded = troll.hp
    rpg.tick(2)
    return { removed, troll.hp - wounded, troll.armor, cub.armor }
  end
  lu.assertEquals(figures(), { 20, 10, 15, 8 })
  troll:apply("break")
  lu.assertEquals(figures(), { 40, 0, 5, 5 })
  rpg.tick()
  lu.assertEquals(figures(), { 20, 10, 15, 8 })
end
