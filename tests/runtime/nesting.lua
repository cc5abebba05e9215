-- Every way to nest without end, for test_small_stack.c. Getting to the last line is the test.
local rpg = require "rpg"

local CHAIN = 300

rpg.var("level", 0)
rpg.stat("max_hp", { base = 1e9 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("s0", { base = "level" })
for i = 1, CHAIN do
  rpg.stat("s" .. i, { base = 0 })
end
local links = {}
for i = 1, CHAIN do
  links[i] = { "s" .. i, add = ("1 + s%d"):format(i - 1) }
end
rpg.trait("chained", { modifiers = links })

-- The hero's hook does `task`, on a thread whose levels Lua counts from 0 again.
local task
rpg.trait("obedient", { on_took_damage = function() task() end })
local hero = rpg.spawn("hero")
hero:grant("chained")
hero:grant("obedient")

local function object(event, handler)
  return setmetatable({}, { [event] = handler })
end

-- Each calls `again` through C.
local ways = {
  pcall = function(again) assert(pcall(again)) end,
  xpcall = function(again) assert(xpcall(again, tostring)) end,
  handler = function(again)
    xpcall(error, function() pcall(again) end)
    error("stack overflow")
  end,
  gsub = function(again) ("x"):gsub(".", again) end,
  gsub_table = function(again) ("x"):gsub(".", object("__index", again)) end,
  sort = function(again) table.sort({ 1, 2 }, again) end,
  format = function(again) ("%s"):format(object("__tostring", again)) end,
  tostring = function(again) tostring(object("__tostring", again)) end,
  print = function(again) print(object("__tostring", again)) end,
  concat = function(again) table.concat(object("__index", again), "", 1, 1) end,
  unpack = function(again) table.unpack(object("__index", again), 1, 1) end,
  insert = function(again) table.insert(object("__len", again), 1) end,
  move = function(again) table.move(object("__index", again), 1, 1, 1, {}) end,
  max = function(again) math.max(object("__lt", again), 1) end,
  ipairs = function(again) ipairs({})(object("__index", again), 0) end,
  pairs = function(again) pairs(object("__pairs", again)) end,
  index = function(again) return object("__index", again).x end,
  join = function(again) return object("__concat", again) .. "x" end,
  coercion = function(again) return "1" + object("__add", again) end,
  order = function(again) return object("__lt", again) <= {} end,
  close = function(again) local _ <close> = object("__close", again) end,
  reader = function(again) assert(load(again)) end,
  what_if = function(again) hero:what_if({ grant = "chained" }, again) end,
}

-- Goes down `way` until that is an error, or for so many levels and then calls `bottom`.
local function descend(way, levels, bottom)
  local function again()
    levels = levels - 1
    if levels == 0 then return bottom() end
    way(again)
  end
  return pcall(again)
end

local function nested(open, middle, close, depth)
  return open:rep(depth) .. middle .. close:rep(depth)
end

local deep_table = {}
for _ = 1, 5000 do deep_table = { deep_table } end
hero.data.deep = deep_table

-- Each takes much stack in one go, and may succeed or be refused.
local function read_chain() return hero["s" .. CHAIN] end
local leaves = {
  read_chain,
  function() return hero:explain("s" .. CHAIN) end,
  function() return load("return " .. nested("(", "1", ")", 300)) end,
  function() return load("return " .. nested("{", "1", "}", 190)) end,
  function() return load("return " .. nested("f(", "1", ")", 300)) end,
  function() return load(nested("local function f() ", "", " end", 180)) end,
  function() return load(nested("for _ in f do ", "", " end", 300)) end,
  function() return load("return a" .. (".b"):rep(199))() end,
  function() return ("a"):rep(500):match(("a?"):rep(500) .. nested("(", "", ")", 30)) end,
  function() return hero:eval(nested("max(1, ", "s" .. CHAIN, ")", 45)) end,
  function() return hero:eval(nested("(", "1", ")", 1000)) end,
  function() return rpg.read_table("affixes.csv") end,
  function() return require "rpg.loot" end,
  function() return rpg.checksum() end,
  function() return rpg.load('{"a":' .. ("["):rep(3000)) end,
}
for _, way in pairs(ways) do
  leaves[#leaves + 1] = function() return descend(way, math.huge) end
  leaves[#leaves + 1] = function() return descend(way, 185, read_chain) end
end

for name, way in pairs(ways) do
  local succeeded, message = descend(way, math.huge)
  assert(not succeeded and message:find("stack overflow"), name .. ": " .. tostring(message))
end
assert(read_chain() == CHAIN)

-- Each leaf at the deepest points at which a hook still starts it.
for _, leaf in ipairs(leaves) do
  local runs = 0
  task = function()
    pcall(function()
      runs = runs + 1
      leaf()
    end)
  end
  local function again()
    pcall(ways.gsub, again)
    if runs < 3 then
      hero.level = hero.level + 1
      hero:take_damage(1)
    end
  end
  assert(pcall(again))
  assert(runs == 3)
  pcall(leaf)
end
for _, report in ipairs(rpg.errors()) do
  assert(report.message:find("stack overflow"), report.message)
end

-- Hooks in hooks: a row of entities, each of which hits the next.
local row, reached = {}, 0
rpg.trait("passes", { on_took_damage = function()
  reached = reached + 1
  task()
end })
for i = 1, 100 do
  row[i] = rpg.spawn("link")
  row[i]:grant("passes")
end
local function hit_next() row[reached + 1]:take_damage(1) end
for _, levels in ipairs { 1, 2, 4 } do
  reached = 0
  task = function() descend(ways.gsub, levels, hit_next) end
  hit_next()
  assert(reached >= 8 / levels and reached <= 48, reached)
  assert(rpg.errors()[1].code == "loop")
end

-- What may not be skipped is put off until there is room.
local finished = 0
rpg.buff("domino", { tags = { "tile" }, on_finish = function()
  finished = finished + 1
  descend(ways.gsub, 3, function() return row[finished + 1] and row[finished + 1]:dispel("tile") end)
end })
for _, link in ipairs(row) do link:apply("domino") end
row[1]:dispel("tile")
assert(finished == #row, finished)
rpg.errors()

-- In a run, which the host's tick enters.
local was_stopped = false
rpg.rule("abyss", { run = function() was_stopped = not descend(ways.format, math.huge) end })
rpg.tick(1)
assert(was_stopped)

rpg.load(rpg.save())
local depth, inner = 0, rpg.find("hero").data.deep
while inner[1] do depth, inner = depth + 1, inner[1] end
assert(depth == 5000)
