-- rpg.query: edges, filters and mistakes. random/test_areas.lua holds it against a naive model.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local rejects = fixture.rejects

local EAST, STEP = { x = 1 }, 0.000001

TestAreas = {}

local hero

function TestAreas.setUp()
  hero = fixture.start()
end

--- Whether the hero's query finds an entity at this place.
local function covers(options, x, y, z)
  local probe = rpg.spawn("probe", { x = x, y = y, z = z })
  options.from = hero
  local found = rpg.query(options)[1] == probe
  probe:despawn()
  return found
end

function TestAreas.test_a_cone_has_its_edge_and_not_a_step_more()
  for _, case in ipairs({
    { 0, EAST, { 5, 0, 0 }, { 5, STEP, 0 } },
    { 60, { 1, 1, 0 }, { 2, 1, 1 }, { 2, 1, 1 + STEP } },
    { 90, EAST, { 4, 4, 0 }, { 4, 4 + STEP, 0 } },
    { 90, { 1, 2 }, { 3, 1, 0 }, { 3 + STEP, 1, 0 } },
    { 120, { 1, 1, 0 }, { 3, 0, 3 }, { 3, 0, 3 + STEP } },
    { 180, EAST, { 0, 0, 4 }, { -STEP, 0, 4 } },
    { 270, EAST, { -4, 4, 0 }, { -4, 4 - STEP, 0 } },
    { 360, EAST, { -10, 0, 0 }, { -10 - STEP, 0, 0 } },
    { 50, EAST, { 1, 0.466307, 0 }, { 1, 0.466308, 0 } }, -- the tangent of 25 degrees is 0.4663076...
  }) do
    local cone = { radius = 10, angle = case[1], toward = case[2] }
    equals({ case[1], covers(cone, table.unpack(case[3])), covers(cone, table.unpack(case[4])), covers(cone, 0) },
      { case[1], true, false, true })
  end
end

function TestAreas.test_a_line_has_square_ends()
  local line = { radius = 10, toward = { 3, 4 }, width = 10 }
  equals({ covers(line, 4, -3), covers(line, 10, 5), covers(line, 2, 11) }, { true, true, true })
  equals({ covers(line, 4 + STEP, -3), covers(line, 6, 8 + STEP), covers(line, 0, -STEP) }, { false, false, false })
end

function TestAreas.test_the_distance_to_an_entity_reaches_it()
  local foe = rpg.spawn("foe", { x = 1, y = 2, z = 1.5 }) -- 2.6925824..., which rounds down
  equals(rpg.query({ from = hero, toward = foe, radius = hero:distance(foe), width = 0 }), { foe })
  equals(rpg.query({ from = hero, toward = foe, radius = hero:distance(foe), angle = 0 }), { foe })
end

function TestAreas.test_aiming_at_an_entity_on_the_origin_finds_that_spot()
  local foe = rpg.spawn("foe")
  rpg.spawn("other", { x = 1 })
  equals(rpg.query({ from = hero, toward = foe, radius = 5, angle = 90 }), { foe })
end

function TestAreas.test_the_ends_of_the_range_of_numbers()
  hero.x = -9e12
  local middle, far = rpg.spawn("middle"), rpg.spawn("far", { x = 9e12 })
  equals(rpg.query({ from = hero, radius = 9e12 }), { middle })
  equals(rpg.query({ from = hero, radius = 9e12, toward = far, width = 9e12 }), { middle })
  equals(rpg.query({ from = middle, radius = 9e12, toward = { 9e12, 9e12, -9e12 }, angle = 180 }), { far })
end

function TestAreas.test_a_limit_counts_those_that_pass_the_filters()
  rpg.spawn("friend", { x = 1, tags = { "beast" } })
  rpg.spawn("man", { x = 1, team = 2 })
  rpg.spawn("corpse", { x = 1, team = 2, tags = { "beast" } }):take_damage(1000)
  local wolf = rpg.spawn("wolf", { x = 3, team = 2, tags = { "beast.wolf" } })
  rpg.spawn("younger", { x = -3, team = 2, tags = { "beast" } })
  equals(rpg.query({ from = hero, radius = 9, tag = "beast", affects = "enemies", limit = 1 }), { wolf })
  equals(rpg.query({ from = { 0, 0 }, radius = 9, team = 2, affects = "enemies", limit = 1 }), { hero })
  equals(rpg.query({ from = hero, radius = 9, limit = 0 }), {})
end

function TestAreas.test_a_query_sees_where_a_chase_has_got_to()
  local runner = rpg.spawn("runner", { x = 50, y = -20 })
  runner:chase("y", 100, { rate = 1 })
  rpg.tick(20)
  equals(rpg.query({ from = hero, radius = 99, toward = EAST, width = 0 }), { runner })
end

-- A walk of the world for each of these would take twice the budget of a call.
function TestAreas.test_a_thin_line_and_a_small_limit_do_not_walk_the_world()
  rpg.query({ from = hero, radius = 1, limit = 1 }) -- fits the grid to a world that is still empty
  for place = 0, 100 * 100 - 1 do
    rpg.spawn("tree", { x = place % 100, z = place // 100 })
  end
  rpg.spawn("far away", { x = -1e9, y = 1e9, z = 1e9 })
  local found = 0
  rpg.rule("look", { run = function()
    for round = 1, 2000 do
      local from = { x = round % 100, z = 0 }
      found = found + #rpg.query(round % 4 == 1 and { from = from, radius = 120, toward = { z = 1 }, width = 0.1 }
        or { from = from, radius = 1e6, limit = 1 })
    end
  end })
  rpg.tick()
  equals(rpg.errors(), {})
  equals(found, 500 * 100 + 1500)
end

function TestAreas.test_mistakes()
  rejects(function() rpg.query({ radius = 1 }) end, "'from'", "an entity or a point")
  rejects(function() rpg.query({ from = hero }) end, "'radius'")
  rejects(function() rpg.query({ from = hero, radius = -1 }) end, "radius is negative")
  rejects(function() rpg.query({ from = hero, radius = 1, angle = 90 }) end, "needs 'toward'")
  rejects(function() rpg.query({ from = hero, radius = 1, width = 1, toward = { 0, 0 } }) end, "all zeros")
  rejects(function() rpg.query({ from = hero, radius = 1, toward = EAST }) end, "'angle'", "'width'")
  rejects(function() rpg.query({ from = hero, radius = 1, toward = EAST, angle = 1, width = 1 }) end, "not both")
  rejects(function() rpg.query({ from = hero, radius = 1, toward = EAST, angle = 361 }) end, "0 to 360")
  rejects(function() rpg.query({ from = hero, radius = 1, toward = EAST, width = -1 }) end, "width is negative")
  rejects(function() rpg.query({ from = { 0, 0 }, radius = 1, affects = "allies" }) end, "needs a 'team'")
  rejects(function() rpg.query({ from = hero, radius = 1, limit = -1 }) end, "'limit'")
  fixture.suggests(function() rpg.query({ from = hero, radius = 1, towards = EAST }) end, "towards", "toward")
  hero:despawn()
  rpg.tick(2)
  rejects(function() rpg.query({ from = hero, radius = 1 }) end, "despawned")
end
