-- The fixed limits of docs/limits.md: each is reached, and one more is refused.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local hero

TestSizes = {}

function TestSizes.setUp()
  hero = fixture.start()
end

local function list(count, make)
  local items = {}
  for i = 1, count do
    items[i] = make(i)
  end
  return items
end

local function names(count, prefix)
  return list(count, function(i) return prefix .. i end)
end

local function nested(depth)
  return depth == 0 and 1 or { nested(depth - 1) }
end

local function ends_at(limit, make)
  make(limit)
  fixture.raises(function() make(limit + 1) end, tostring(limit))
end

function TestSizes.test_a_formula()
  ends_at(4096, function(length) hero:eval("1" .. (" "):rep(length - 1)) end)
  ends_at(48, function(depth) hero:eval(("("):rep(depth) .. "1" .. (")"):rep(depth)) end)
  for _, opening in ipairs({ "(", "- ", "not ", "abs(", "2^" }) do
    fixture.raises(function() hero:eval(opening:rep(1000) .. "1") end, "48")
  end
end

function TestSizes.test_a_text()
  ends_at(16384, function(length) rpg.display({ text = ("a"):rep(length) }) end)
end

function TestSizes.test_a_name()
  for _, define in ipairs({ rpg.stat, rpg.buff, rpg.event, rpg.spawn }) do
    ends_at(255, function(length) define(("a"):rep(length)) end)
  end
  ends_at(255, function(length) hero:add_tag(("a"):rep(length)) end)
  ends_at(255, function(length) hero:modify({ "attack", add = 1 }, ("a"):rep(length)) end)
end

function TestSizes.test_tags()
  ends_at(128, function(count) rpg.spawn("e", { tags = names(count, "t") }) end)
end

function TestSizes.test_a_list()
  ends_at(1024, function(count) hero:modify(list(count, function() return { "attack", add = 1 } end)) end)
end

function TestSizes.test_params_and_values_of_a_source()
  ends_at(64, function(count)
    local params = {}
    list(count, function(i) params["p" .. i] = 1 end)
    rpg.buff("b" .. count, { params = params })
  end)
  list(33, function(i) rpg.stat("s" .. i) end)
  ends_at(32, function(count) rpg.buff("b" .. count, { duration = table.concat(names(count, "source.s"), "+") }) end)
end

function TestSizes.test_affixes()
  rpg.item("ring", { slot = "finger" })
  list(65, function(i) rpg.affix("a" .. i, { kind = "prefix" }) end)
  ends_at(64, function(count)
    hero:equip({ base = "ring", affixes = list(count, function(i) return { name = "a" .. i } end) })
  end)
end

function TestSizes.test_values_and_damage_types()
  fixture.raises(function() list(140000, function(i) rpg.var("v" .. i, 0) end) end, "131072")
  fixture.raises(function() list(300, function(i) rpg.damage_type("d" .. i) end) end, "256")
  lu.assertEquals({ hero.v131000, #rpg.definitions("damage_type") }, { 0, 256 })
end

function TestSizes.test_stacks()
  rpg.buff("pile", { max_stacks = 9e12 })
  hero:apply("pile", { stacks = 1e9 }):add_stacks(1e9)
  lu.assertEquals(hero:stacks("pile"), 1e9)
end

function TestSizes.test_data_and_event_fields_may_nest_deeply_in_play()
  local heard
  rpg.rule("listener", { on = "ping", run = function(_, ev) heard = ev.deep end })
  hero.data.deep = nested(3000)
  hero:emit_after(1, "ping", { deep = hero.data.deep })
  lu.assertIsString(rpg.checksum())
  rpg.tick()
  lu.assertTrue(rawequal(heard, hero.data.deep))
end

function TestSizes.test_deep_data_is_saved_flat_and_deep_json_is_refused()
  hero.data.deep = nested(3000)
  local checksum = rpg.checksum()
  rpg.load((rpg.save()))
  lu.assertEquals(rpg.checksum(), checksum)
  fixture.raises(function() rpg.load(("["):rep(1000000)) end, "depth")
end
