local lu = require "luaunit"

TestEnergyShield = {}

function TestEnergyShield.setUp()
  rpg.reset({ tick_rate = 10 })
  require "energy_shield"
end

function TestEnergyShield.test_the_shield_goes_before_life()
  local witch = rpg.spawn("witch")
  witch:take_damage(65)
  lu.assertEquals({ witch.energy, witch.hp }, { 0, 85 })
end

function TestEnergyShield.test_each_hit_puts_the_recharge_off()
  local witch = rpg.spawn("witch")
  witch:take_damage(20)
  rpg.tick(15)
  witch:take_damage(20)
  rpg.tick(20)
  lu.assertEquals(witch.energy, 10)
  rpg.tick(10)
  lu.assertEquals(witch.energy, 20)
  rpg.tick(100)
  lu.assertEquals(witch.energy, 50)
end
