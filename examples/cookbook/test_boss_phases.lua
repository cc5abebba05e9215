local lu = require "luaunit"

TestBossPhases = {}

function TestBossPhases.setUp()
  rpg.reset({ tick_rate = 1 })
  require "boss_phases"
end

function TestBossPhases.test_no_hit_skips_a_phase_and_none_lands_between_two()
  local lich = rpg.spawn("lich", { archetype = "lich" })
  lu.assertEquals({ lich:take_damage(5000), lich:take_damage(5000) }, { 300, 0 })
  rpg.tick()
  lu.assertEquals({ lich.phase, lich.armor, lich:take_damage(5000) }, { 2, 100, nil, "cancelled" })
  rpg.tick(2)
  lu.assertEquals(lich:take_damage(5000), 300)
  rpg.tick()
  lu.assertEquals({ lich.phase, lich.armor, lich:apply("stun") }, { 3, 0, nil, "immune" })
end

function TestBossPhases.test_the_killer_gets_a_crown_that_slows()
  local hero, lich, rat = rpg.spawn("hero"), rpg.spawn("lich", { archetype = "lich" }), rpg.spawn("rat")
  for _ = 1, 3 do
    lich:take_damage(5000, { source = hero })
    rpg.tick(3)
  end
  rat:take_damage(1, { source = hero })
  lu.assertEquals({ lich.alive, hero:item("head").unique, rat.move_speed }, { false, "Crown of Winter", 0.7 })
end
