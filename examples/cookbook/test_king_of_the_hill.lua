local lu = require "luaunit"

local match

TestKingOfTheHill = {}

function TestKingOfTheHill.setUp()
  rpg.reset({ tick_rate = 10 })
  match = require "king_of_the_hill"
end

function TestKingOfTheHill.test_a_team_scores_only_while_it_is_alone_on_the_hill()
  match.start()
  local red, blue = match.join("Archer", 1), match.join("Brute", 2)
  red.x = 0
  rpg.tick(20)
  blue.x = 5
  rpg.tick(50)
  lu.assertEquals(match.hud(red), "Red 2.0 - 0.0 Blue | contested")
  red.x = -6
  rpg.tick(200)
  lu.assertEquals({ rpg.world.blue_score, rpg.now() }, { 10, 171 })
end

function TestKingOfTheHill.test_only_allies_see_a_respawn_timer()
  match.start()
  local red, ally, blue = match.join("Archer", 1), match.join("Monk", 1), match.join("Brute", 2)
  red.x = 9
  red:take_damage(100)
  rpg.tick(29)
  lu.assertEquals(match.hud(ally), "Red 0.0 - 0.0 Blue | Archer is back in 0.1")
  lu.assertEquals(match.hud(blue), "Red 0.0 - 0.0 Blue")
  rpg.tick()
  lu.assertEquals({ red.hp, red.x }, { 100, -20 })
end

function TestKingOfTheHill.test_one_who_switches_respawns_and_scores_for_the_other_team()
  match.start()
  local scout = match.join("Scout", 2)
  scout.x = 0
  rpg.tick(11)
  scout:emit("switch_team")
  rpg.tick(30)
  lu.assertEquals({ scout.team, scout.x, scout.alive }, { 1, -20, true })
  scout.x = 0
  rpg.tick(21)
  lu.assertEquals(match.hud(scout), "Red 2.0 - 1.0 Blue")
end

function TestKingOfTheHill.test_a_match_goes_on_from_a_save()
  match.start()
  match.join("Archer", 1).x = 0
  match.join("Monk", 1):take_damage(100)
  rpg.tick(11)
  local text = rpg.save()
  TestKingOfTheHill.setUp()
  rpg.load(text)
  rpg.tick(10)
  lu.assertEquals(match.hud(assert(rpg.find("Archer"))), "Red 2.0 - 0.0 Blue | Monk is back in 0.9")
end
