-- rpg.query against a model that tests every entity. The model works on a small lattice, where Lua's integers are
-- exact and many points lie on edges; each world magnifies that lattice and moves it.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "dice"

local AXES = { "x", "y", "z" }
local MAPS = { { 1, 1, 0 }, { 1, 0, 1 }, { 1, 1, 1 }, { 0, 1, 1 } }
local SPREAD = 12
-- As { scale, shift }.
local FRAMES = { { 1, 0 }, { 1 / 64, -5 }, { 7, 8999999999000 }, { 1, -8999999999900 }, { 300000000000, 0 } }
local RELATIONS = { "allies", "enemies", "neutral" }
local ANGLES = { 0, 60, 90, 120, 180, 240, 270, 300, 360 }
-- Four times the squared cosine of half of each.
local SQUARED_COSINES = {
  [0] = 4, [60] = 3, [90] = 2, [120] = 1, [180] = 0, [240] = 1, [270] = 2, [300] = 3, [360] = 4,
}

local function dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

local function is_inside(area, offset)
  local squared = dot(offset, offset)
  if not area.toward then
    return squared <= area.radius ^ 2
  end
  local along, aim = dot(offset, area.toward), dot(area.toward, area.toward)
  if area.width then
    return along >= 0 and along ^ 2 <= area.radius ^ 2 * aim and 4 * (squared * aim - along ^ 2) <= area.width ^ 2 * aim
  end
  local edge = (SQUARED_COSINES[area.angle] or 4 * math.cos(math.rad(area.angle / 2)) ^ 2) * squared * aim
  if area.angle > 180 then
    return squared <= area.radius ^ 2 and (along >= 0 or 4 * along ^ 2 <= edge)
  end
  return squared <= area.radius ^ 2 and along >= 0 and 4 * along ^ 2 >= edge
end

local function expected(units, relations, area)
  local found, distances = {}, {}
  for id, unit in ipairs(units) do
    local offset = { unit.at[1] - area.origin[1], unit.at[2] - area.origin[2], unit.at[3] - area.origin[3] }
    local relation = unit.team == area.team and "allies" or relations[unit.team * 4 + area.team] or "enemies"
    if unit ~= area.from and unit.alive and (unit.tagged or not area.tag) and (area.affects or relation) == relation
      and is_inside(area, offset) then
      found[#found + 1], distances[id] = id, dot(offset, offset)
    end
  end
  table.sort(found, function(a, b) return distances[a] < distances[b] or distances[a] == distances[b] and a < b end)
  return table.move(found, 1, area.limit or #found, 1, {})
end

--- Returns how many entities its queries found.
local function play(seed)
  rpg.reset()
  rpg.resource("hp", { max = 1, life = true })
  local die, map = dice.new(seed), MAPS[seed // #FRAMES % #MAPS + 1]
  local scale, shift = table.unpack(FRAMES[seed % #FRAMES + 1])
  local function vector(spread)
    local made = {}
    for axis = 1, 3 do
      made[axis] = (die:roll(2 * spread + 1) - spread - 1) * map[axis]
    end
    return made
  end
  local function placed(at, into)
    for axis, name in ipairs(AXES) do
      into[name] = at[axis] * scale + shift
    end
    return into
  end

  local units, relations, total = {}, {}, 0
  for id = 1, die:pick({ 5, 300, 400 }) do
    local unit = { at = vector(SPREAD), team = die:roll(4) - 1, tagged = die:one_in(3), alive = not die:one_in(10) }
    unit.entity = rpg.spawn("unit", placed(unit.at, { team = unit.team, tags = { unit.tagged and "marked" or nil } }))
    unit.entity.hp = unit.alive and 1 or 0
    units[id] = unit
  end
  for round = 1, 40 do
    local mover, team, other, relation = die:pick(units), die:roll(2) - 1, die:roll(2) + 1, die:pick(RELATIONS)
    mover.at = vector(SPREAD)
    placed(mover.at, mover.entity)
    rpg.set_relation(team, other, relation)
    relations[team * 4 + other], relations[other * 4 + team] = relation, relation

    local from, shape = die:one_in(2) and die:pick(units) or nil, die:roll(4)
    local area = {
      from = from, origin = from and from.at or vector(SPREAD + 3), radius = die:roll(31) - 1,
      team = from and from.team or die:roll(4) - 1, affects = die:one_in(3) and die:pick(RELATIONS) or nil,
      tag = die:one_in(4) and "marked" or nil, limit = die:one_in(2) and die:roll(8) or nil,
      angle = shape == 1 and die:pick(ANGLES) or shape == 2 and die:roll(3599) / 10 or nil,
      width = shape == 3 and die:roll(7) - 1 or nil,
    }
    while shape < 4 and not (area.toward and dot(area.toward, area.toward) > 0) do
      area.toward = vector(die:pick({ 1, 4 }))
    end
    local stretch = die:pick({ 1, 1 / 64, 2000000000001 })
    local found = rpg.query({
      from = from and from.entity or placed(area.origin, {}), radius = area.radius * scale,
      toward = area.toward and { area.toward[1] * stretch, area.toward[2] * stretch, area.toward[3] * stretch },
      angle = area.angle, width = area.width and area.width * scale,
      team = not from and area.team or nil, affects = area.affects, tag = area.tag, limit = area.limit,
    })
    for place, entity in ipairs(found) do
      found[place] = entity.id
    end
    lu.assertEquals(found, expected(units, relations, area), ("seed %d, round %d"):format(seed, round))
    total = total + #found
  end
  return total
end

TestRandomAreas = {}

function TestRandomAreas.test_a_query_finds_what_testing_every_entity_finds()
  local total = 0
  for seed = 1, 2 * #FRAMES * #MAPS do
    total = total + play(seed)
  end
  lu.assertTrue(total > 10000)
end
