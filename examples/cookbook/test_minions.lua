local lu = require "luaunit"

local summon

TestMinions = {}

function TestMinions.setUp()
  rpg.reset({ tick_rate = 1 })
  summon = require "minions"
end

function TestMinions.test_a_minion_follows_its_masters_stats()
  local master = rpg.spawn("master", { attack = 20 })
  local minion = summon(master)
  lu.assertEquals({ minion.hp, minion.attack }, { 50, 14 })
  master:modify({ { "attack", add = 12 }, { "minion_damage", add = 0.5 }, { "max_hp", add = 100 } })
  rpg.tick()
  lu.assertEquals({ minion.hp, minion.attack }, { 80, 30 })
end

function TestMinions.test_minions_go_with_their_own_master()
  local master, rival = rpg.spawn("master"), rpg.spawn("rival")
  local minion, other = summon(master), summon(rival)
  master:take_damage(100)
  lu.assertEquals({ minion.valid, other.valid }, { false, true })
  lu.assertNil(summon(master))
end
