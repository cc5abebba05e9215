local lu = require "luaunit"

TestStealBuff = {}

function TestStealBuff.setUp()
  rpg.reset({ tick_rate = 1 })
  require "steal_buff"
end

function TestStealBuff.test_a_thief_gets_the_stacks_the_params_and_the_time_left()
  local ogre, mage = rpg.spawn("ogre"), rpg.spawn("mage", { spellthief = true })
  ogre:apply("might", { stacks = 3, params = { power = 5 } })
  rpg.tick(4)
  ogre:dispel("magic", 1, { source = mage })
  lu.assertEquals({ ogre.attack, mage.attack, mage:buff("might").remaining }, { 10, 25, 6 })
end

function TestStealBuff.test_others_only_dispel_and_a_permanent_buff_is_only_lent()
  local ogre, priest, mage = rpg.spawn("ogre"), rpg.spawn("priest"), rpg.spawn("mage", { spellthief = true })
  ogre:apply("might")
  ogre:dispel("magic", 1, { source = priest })
  ogre:apply("might").remaining = nil
  ogre:dispel("magic", 1, { source = mage })
  lu.assertEquals({ priest.attack, mage:buff("might").remaining }, { 10, 60 })
end
