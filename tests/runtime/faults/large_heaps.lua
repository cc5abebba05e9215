-- What the collector and the cache cost in a heap of tens of megabytes. The world has 64 MiB.
local cases = require "cases"

local MIB = 1 << 20
local PIECE = ("x"):rep(MIB // 64)

local all = {}

--- Live data that is quick to make, and that the collector has to look through. It is measured, as a slot's size
--- follows the word's.
local function ballast(mebibytes)
  local row, rows = cases.times(1024, function(i) return i end), {}
  collectgarbage()
  local kibibytes = collectgarbage("count") + mebibytes * 1024
  while collectgarbage("count") < kibibytes do
    rows[#rows + 1] = { table.unpack(row) }
  end
  collectgarbage()
  return rows
end

local function make_garbage(mebibytes)
  for i = 1, mebibytes * 64 do local _ = PIECE .. i end
end

local function run(action)
  rpg.rule("work", { run = action })
  rpg.tick()
end

all["a call goes on from one slow collection"] = function()
  rpg.tick()
  local rows = ballast(48)
  run(function() make_garbage(20) end)
  cases.equal(#rpg.errors(), 0)
  cases.equal(#rows[1], 1024)
end

all["a call does not wait for a second"] = function()
  rpg.tick()
  local rows = ballast(48)
  run(function() make_garbage(40) end)
  cases.reported("limit", "not enough memory")
  rpg.rule("next", { run = function() make_garbage(10) end })
  rpg.tick()
  cases.equal(#rpg.errors(), 0)
  cases.equal(#rows[1], 1024)
end

all["running out of memory is reported as that"] = function()
  rpg.tick()
  local rows = ballast(48)
  local spare = ("x"):rep(MIB)
  pcall(function() for i = 1, math.maxinteger do rows[-i] = PIECE .. i end end)
  spare = #spare
  run(function() for _ = 1, spare do rows = { rows } end end)
  rows = nil
  cases.reported("limit", "not enough memory")
end

--- How many rules a tick gets through, beside so much live data.
local function calls_in_a_tick(mebibytes, action)
  cases.world()
  rpg.tick()
  local rows, calls = ballast(mebibytes), 0
  collectgarbage("step") -- begins a cycle
  cases.times(300, function(i)
    rpg.rule("work " .. i, { run = function()
      calls = calls + 1
      action(i)
    end })
  end)
  rpg.tick()
  cases.equal(#rows[1], 1024)
  cases.reported("overload", "a tick used more")
  return calls
end

all["new strings cost a tick more in a large heap"] = function()
  local function name_things(i)
    local prefix = "thing " .. i
    cases.times(1000, function(k) return prefix .. PIECE:sub(1, k % 20) .. string.char(k % 250) end)
  end
  cases.below(calls_in_a_tick(33, name_things), calls_in_a_tick(1, name_things))
end

cases.run(all)
