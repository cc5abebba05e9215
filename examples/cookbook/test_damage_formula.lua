local lu = require "luaunit"

TestDamageFormula = {}

function TestDamageFormula.setUp()
  rpg.reset()
  require "damage_formula"
end

function TestDamageFormula.test_each_part_is_scaled_mitigated_and_drained_by_its_type()
  local knight = rpg.spawn("knight", { hp = 400, strength = 10, weapon_low = 10 })
  local troll = rpg.spawn("troll", { defence = 30, frost_ward = 0.2 })
  knight:equip("rimeblade")
  lu.assertEquals(rpg.hit(knight, troll), 30 * 30 / 60 + 10 * 1.5 * 0.8)
  lu.assertEquals(knight.hp, 400 + 1.5)
end

function TestDamageFormula.test_a_lucky_blow_is_doubled_and_never_dodged()
  local knight, rat = rpg.spawn("knight", { strength = 5, luck = 1 }), rpg.spawn("rat", { dodge = 0.5 })
  for _ = 1, 20 do
    lu.assertEquals(rpg.hit(knight, rat), 10)
  end
end

function TestDamageFormula.test_the_expected_hit_is_the_mean_of_many()
  local knight = rpg.spawn("knight", { strength = 10, luck = 0.1 })
  local troll = rpg.spawn("troll", { defence = 30, frost_ward = 0.2, dodge = 0.1 })
  knight:equip("rimeblade")
  local count, sum = 10000, 0
  for _ = 1, count do
    troll.hp = 500
    sum = sum + (rpg.hit(knight, troll) or 0)
  end
  local mean = assert(rpg.expected_hit(knight, troll))
  lu.assertTrue(mean.exact)
  lu.assertAlmostEquals(mean.amount, sum / count, 0.5) -- four standard errors
end
