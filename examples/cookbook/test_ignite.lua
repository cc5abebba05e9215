local lu = require "luaunit"

TestIgnite = {}

function TestIgnite.setUp()
  rpg.reset({ tick_rate = 1 })
  require "ignite"
end

function TestIgnite.test_a_weaker_ignite_burns_only_once_the_stronger_is_out()
  local troll = rpg.spawn("troll")
  troll:take_damage(200, { type = "fire" })
  rpg.tick(2)
  troll:take_damage(50, { type = "fire" })
  rpg.tick(10)
  lu.assertEquals(troll.hp, 1000 - 250 - 4 * 40 - 2 * 10)
end

function TestIgnite.test_a_stronger_ignite_takes_over_at_once_and_only_fire_ignites()
  local troll = rpg.spawn("troll")
  troll:take_damage(50, { type = "fire" })
  rpg.tick(1)
  troll:take_damage({ fire = 100, untyped = 300 })
  rpg.tick(10)
  lu.assertEquals(troll.hp, 1000 - 450 - 10 - 4 * 20)
end
