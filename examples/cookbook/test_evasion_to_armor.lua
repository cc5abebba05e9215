local lu = require "luaunit"

TestEvasionToArmor = {}

function TestEvasionToArmor.setUp()
  rpg.reset({ tick_rate = 1 })
  require "evasion_to_armor"
end

function TestEvasionToArmor.test_converted_evasion_gets_the_sum_of_both_increases()
  local duelist = rpg.spawn("duelist", { armor = 100, evasion = 200 })
  duelist:modify({ { "armor", inc = 0.5 }, { "evasion", inc = 0.3 } })
  duelist:grant("iron reflexes")
  lu.assertEquals({ duelist.armor, duelist.evasion }, { 150 + 360, 0 })
  duelist:modify({ "evasion", add = 100, inc = 0.2 })
  lu.assertEquals(duelist.armor, 150 + 600)
  duelist:revoke("iron reflexes")
  lu.assertEquals({ duelist.armor, duelist.evasion }, { 150, 450 })
end
