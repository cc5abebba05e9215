-- The scripts of bench_heavy_ticks.c. Each case prepares a world and gives a step, which a crowd of rules then
-- repeats until the tick is overloaded. Its arguments are the case's number and a part of its name.
local rpg = require "rpg"

local MILLION = 1000000

--- A list of `count` items.
local function times(count, make)
  local list = {}
  for i = 1, count do list[i] = make(i) end
  return list
end

--- The item after `i` on a walk that passes all of 1 to 2^n, in no order.
local function scattered(i, count) return (i * 1664525 + 1013904223) % count + 1 end

local function hoarding(make)
  return function()
    local kept = {}
    return function() kept[#kept + 1] = make(#kept) end
  end
end

local function small_table(i) return { i } end

local function linked_tables(count)
  local nodes = times(count, function() return { next = false } end)
  for i = 1, count do nodes[i].next = nodes[scattered(i - 1, count)] end
  return nodes
end

local cases = {
  ["arithmetic"] = function()
    local sum = 0
    return function() for i = 1, 100 do sum = sum + i % 7 end end
  end,
  ["keeping large strings"] = hoarding(function(i) return ("x"):rep(MILLION + i) end),
  ["keeping strings of 200 bytes"] = hoarding(function(i) return ("x"):rep(200) .. i end),
  ["keeping short strings"] = hoarding(function(i) return "x" .. i end),
  ["keeping small tables"] = hoarding(small_table),
  ["keeping closures"] = hoarding(function(i) return function() return i end end),
  ["keeping entities"] = hoarding(function() return rpg.spawn("e") end),
  ["keeping keys"] = function()
    local set, count = {}, 0
    return function()
      count = count + 1
      set[count * 7919 + 0.5] = true
      return set
    end
  end,
  ["doubling a string"] = function()
    local text = "x"
    return function() text = text .. text end
  end,
  ["missing the cache in a list"] = function()
    local count, at = 1 << 24, 1
    local list = times(count, function(i) return scattered(i - 1, count) end)
    return function()
      local l, i = list, at
      for _ = 1, 25 do i = l[l[l[l[i]]]] end
      at = i
    end
  end,
  ["missing the cache in linked tables"] = function()
    local at = linked_tables(1 << 22)[1]
    return function()
      local node = at
      for _ = 1, 25 do node = node.next.next.next.next end
      at = node
    end
  end,
  ["making garbage beside 4 million linked tables"] = function()
    local nodes = linked_tables(1 << 22)
    return function() return nodes, ("x"):rep(20000) end
  end,
  ["making garbage beside 8 million linked tables"] = function()
    local nodes = linked_tables(1 << 23)
    return function() return nodes, ("x"):rep(20000) end
  end,
  ["collecting a million tables"] = function()
    local nodes = linked_tables(1 << 20)
    return function() return nodes, collectgarbage() end
  end,
  ["recomputing a stat"] = function()
    rpg.var("level", 0)
    rpg.stat("attack")
    local hero = rpg.spawn("hero")
    times(10000, function() hero:modify({ "attack", more = "level / 1000000000" }) end)
    return function()
      hero.level = hero.level + 1
      return hero.attack
    end
  end,
}

local wanted = tonumber(arg[1])
for name, prepare in pairs(cases) do
  wanted = wanted - (name:find(arg[2], 1, true) and 1 or 0)
  if wanted == 0 then
    rpg.tick() -- what is made before it counts as content, and is copied
    local step = prepare()
    -- A rule that blows its budget is switched off, so each has its own definition.
    times(200, function(i)
      rpg.rule("runaway " .. i, { run = function() while true do step() end end })
    end)
    print(name)
    rpg.tick(name:find("keeping") and 26 or 6) -- enough to fill the memory
    return
  end
end
