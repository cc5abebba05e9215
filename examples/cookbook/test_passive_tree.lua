local lu = require "luaunit"

local tree, hero, dps

TestPassiveTree = {}

function TestPassiveTree.setUp()
  rpg.reset()
  tree = require "passive_tree"
  hero = rpg.spawn("hero", { items = { "cleaver" } })
  dps = tree.damage_per_second(rpg.spawn("dummy"))
end

function TestPassiveTree.test_the_tree_has_a_hundred_nodes()
  tree.spend(hero, 100, dps)
  lu.assertEquals({ #hero:traits("passive"), tree.options(hero, 1) }, { 100, {} })
end

function TestPassiveTree.test_the_best_node_gains_what_was_foretold()
  lu.assertEquals(dps(hero), 30 * 1.1)
  local best = require("rpg.builds").rank(hero, tree.options(hero, 1), dps)[1]
  lu.assertEquals(best.change, { { grant = "Edge 1" } })
  hero:grant("Edge 1")
  lu.assertEquals(dps(hero), best.score)
  lu.assertAlmostEquals(best.gain, 30 * 0.08, 1e-9)
end
