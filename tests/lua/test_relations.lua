-- Relations between teams, and what follows them.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local rejects = fixture.rejects

TestRelations = {}

local hero

function TestRelations.setUp()
  hero = fixture.start()
end

function TestRelations.test_a_relation_holds_both_ways_and_for_its_pair_alone()
  rpg.set_relation(2, 1, "allies")
  rpg.set_relation(2, 3, "allies")
  rpg.set_relation(-0.5, 9e12, "neutral")
  equals({ rpg.relation(1, 2), rpg.relation(3, 2), rpg.relation(9e12, -0.5), rpg.relation(1, 3), rpg.relation(4, 4) },
    { "allies", "allies", "neutral", "enemies", "allies" })
  rpg.reset()
  equals(rpg.relation(1, 2), "enemies")
end

function TestRelations.test_auras_follow_in_the_next_tick()
  for _, side in ipairs({ "allies", "enemies", "neutral" }) do
    rpg.buff(side, {})
    rpg.trait(side, { aura = { buff = side, radius = 5, affects = side } })
    hero:grant(side)
  end
  local other, before = rpg.spawn("other", { team = 1 }), "enemies"
  rpg.tick(3)
  for _, relation in ipairs({ "neutral", "allies", "enemies" }) do
    rpg.set_relation(0, 1, relation)
    equals(fixture.names(other:buffs()), { before })
    rpg.tick()
    equals({ fixture.names(other:buffs()), fixture.names(hero:buffs()) }, { { relation }, { "allies" } })
    before = relation
  end
end

function TestRelations.test_audiences_follow_at_once()
  local viewer = rpg.spawn("viewer", { team = 1 })
  local plan, threat = rpg.display({ of = hero, audience = "allies" }), rpg.display({ of = hero, audience = "enemies" })
  equals(rpg.displays(viewer), { threat })
  rpg.set_relation(0, 1, "allies")
  equals(rpg.displays(viewer), { plan })
  rpg.set_relation(0, 1, "neutral")
  equals(rpg.displays(viewer), {})
end

function TestRelations.test_the_checksum_has_the_relations_and_not_their_history()
  local checksums = {}
  for step, change in ipairs({ { 1, 1, "allies" }, { 1, 2, "allies" }, { 0, 3, "neutral" }, { 1, 2, "enemies" },
    { 2, 1, "allies" }, { 1, 2, "neutral" }, { 3, 0, "enemies" }, { 1, 2, "enemies" } }) do
    rpg.set_relation(table.unpack(change))
    checksums[step] = rpg.checksum()
  end
  equals({ checksums[5], checksums[8] }, { checksums[3], checksums[1] })
  lu.assertNotEquals(checksums[2], checksums[1])
  lu.assertNotEquals(checksums[6], checksums[5])
end

function TestRelations.test_a_load_brings_back_the_relations_of_its_save()
  local plain = rpg.transient({ text = rpg.save() })
  lu.assertNotStrContains(plain.text, '"relations"')
  rpg.set_relation(1, 2, "neutral")
  local text = rpg.save()
  rpg.load(plain.text)
  equals(rpg.relation(1, 2), "enemies")
  rpg.load(text)
  equals(rpg.relation(1, 2), "neutral")
  fixture.raises(function() rpg.load((text:gsub('"neutral"', '"rivals"'))) end, "relations[0].relation")
  fixture.raises(function() rpg.load((text:gsub('"other": ?2', '"other": 1'))) end, "relations[0]", "its own ally")
  equals(rpg.relation(1, 2), "neutral")
end

function TestRelations.test_the_number_of_pairs_is_limited()
  for team = 1, 16384 do
    rpg.set_relation(0, team, "neutral")
  end
  rejects(function() rpg.set_relation(1, 2, "allies") end, "too many pairs", "16384")
  rpg.set_relation(0, 1, "allies")
  rpg.set_relation(0, 2, "enemies")
  rpg.set_relation(1, 2, "allies")
  equals({ rpg.relation(0, 1), rpg.relation(0, 2), rpg.relation(1, 2) }, { "allies", "enemies", "allies" })
end

function TestRelations.test_mistakes()
  rejects(function() rpg.set_relation(1, 1, "enemies") end, "its own ally")
  rejects(function() rpg.set_relation(hero, 1, "allies") end, "'team' must be a number")
  rejects(function() rpg.set_relation(1, 2) end, "'relation'")
  fixture.suggests(function() rpg.set_relation(1, 2, "nuetral") end, "nuetral", "neutral")
end
