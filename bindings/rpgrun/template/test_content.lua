-- Tests of the content, which `rpgrun test` runs.
local lu = require "luaunit"

TestContent = {}

function TestContent.setUp()
  rpg.reset({ tick_rate = 1 }) -- an empty world, in which a tick is a second
  require "content.items"
end

function TestContent.test_burning_grows_with_its_stacks()
  local mage, dummy = rpg.spawn("mage", { attack = 20 }), rpg.spawn("dummy")
  dummy:apply("burning", { source = mage, stacks = 2 })
  rpg.tick(5)
  lu.assertEquals(dummy.hp, 100 - 3 * 8)
end

function TestContent.test_rage_multiplies_the_sword_too()
  local hero = rpg.spawn("hero")
  hero:equip(rpg.make("iron sword"))
  hero:apply("enraged")
  lu.assertEquals(hero.attack, (10 + 5) * 1.5)
end
