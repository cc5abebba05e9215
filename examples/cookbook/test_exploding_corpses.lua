local lu = require "luaunit"

TestExplodingCorpses = {}

function TestExplodingCorpses.setUp()
  rpg.reset({ tick_rate = 4 })
  require "exploding_corpses"
end

function TestExplodingCorpses.test_a_blast_is_a_share_of_the_corpses_life_and_spares_the_killers_side()
  local killer = rpg.spawn("killer", { team = 1, corpse_blast = 0.6 })
  local ogre, near, far = rpg.spawn("ogre", { max_hp = 150 }), rpg.spawn("near", { x = 3 }), rpg.spawn("far", { x = 4 })
  ogre:take_damage(150, { source = killer })
  rpg.tick(10)
  lu.assertEquals({ ogre.valid, near.hp, far.hp, killer.hp }, { false, 10, 100, 100 })
  near:take_damage(10)
  rpg.tick(10)
  lu.assertEquals({ near.valid, far.hp }, { true, 100 })
end

function TestExplodingCorpses.test_a_chain_is_not_cut_short_by_the_loop_limit()
  local killer = rpg.spawn("killer", { team = 1, corpse_blast = 1 })
  for place = 1, 300 do
    rpg.spawn("rat", { tags = { "rat" }, x = 2 * place })
  end
  rpg.entities("rat")[1]:take_damage(100, { source = killer })
  rpg.tick(151)
  lu.assertEquals(#rpg.entities("rat"), 150)
  rpg.tick(150)
  lu.assertEquals(#rpg.entities("rat"), 0)
end

function TestExplodingCorpses.test_a_chain_goes_on_from_a_save()
  local killer = rpg.spawn("killer", { team = 1, corpse_blast = 1 })
  for place = 1, 5 do
    rpg.spawn("rat", { x = 2 * place })
  end
  rpg.find("rat"):take_damage(100, { source = killer })
  rpg.tick(2)
  local text = rpg.save()
  TestExplodingCorpses.setUp()
  rpg.load(text)
  rpg.tick(4)
  lu.assertEquals(#rpg.entities(), 1)
end
