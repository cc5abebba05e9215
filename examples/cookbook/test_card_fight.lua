local lu = require "luaunit"

local fight

TestCardFight = {}

function TestCardFight.setUp()
  rpg.reset({ tick_rate = 1 })
  fight = require "card_fight"
end

function TestCardFight.test_energy_block_and_debuffs_over_two_rounds()
  local turns = require "rpg.turns"
  local knight = fight.join("knight", { "Bash", "Bash" }, { initiative = 1 })
  local slime = fight.join("slime", { "Spit", "Spit" }, {})
  turns.next()
  lu.assertEquals(fight.play(knight, 1, slime), "Bash")
  lu.assertNil(fight.play(knight, 1, slime), "one energy is left")
  knight.block = 5
  turns.next()
  fight.play(slime, 1, knight)
  fight.play(slime, 1, knight)
  lu.assertEquals({ slime.hp, knight.hp, turns.left(knight:buff("weak")) }, { 32, 37, 4 })
  turns.next()
  fight.play(knight, 1, slime)
  lu.assertEquals(slime.hp, 32 - 8 * 0.75 * 1.5)
  lu.assertEquals(turns.left(slime:buff("vulnerable")), 3)
end

function TestCardFight.test_the_discards_are_drawn_again_and_block_lasts_one_round()
  local turns = require "rpg.turns"
  local knight = fight.join("knight", { "Defend", "Defend", "Defend", "Defend", "Defend" }, {})
  turns.next()
  fight.play(knight, 1, knight)
  lu.assertEquals({ knight.block, #knight.data.hand, #knight.data.deck }, { 5, 3, 1 })
  turns.next()
  lu.assertEquals({ knight.block, knight.energy, #knight.data.hand, #knight.data.deck }, { 0, 3, 4, 1 })
end
