-- Runs that wait in every kind of place, and every kind of state that scripts keep. vigil.json is its save, made under
-- Lua 5.4.4 with: rpgrun --ticks 2 --save vigil.json vigil.lua
local rpg = require "rpg"

rpg.var("candles", 0)
rpg.event("bell")

local Tally = {}
Tally.__index = Tally

function Tally:add(count) self.count = self.count + count end

local HOURS = { { name = "matins", prayers = 2 }, { name = "lauds", prayers = 3 } }
local STEPS = { function() rpg.wait(0.05) end, function() return rpg.wait_event("bell", { timeout = 0.1 }) end }
local rung, holes, seen = 0, { 1, 2, 3, 4 }, {}
local monk = rpg.spawn("monk", { tags = { "awake" } })
monk.data.tally = setmetatable({ count = 0 }, Tally)

local function pause(...)
  rpg.wait(0.05)
  return ...
end

local slow = setmetatable({}, {
  __index = function(_, key) return pause(#key) end,
  __newindex = function(_, key, value) print(key, pause(value)) end,
  __add = function(_, other) return pause(other + 1) end,
  __lt = function() return pause(true) end,
  __concat = function() return pause("slow") end,
  __close = function() print("closed", pause(rung)) end,
})

local function returning(...)
  local _ <close> = setmetatable({}, { __close = function() print("closed last") end })
  local _ <close> = slow
  return ...
end

local ways = {
  loops = function()
    for hour = 1, 2 do
      for part = 0.5, 1, 0.5 do
        for key in pairs({ dusk = 1, dawn = 2 }) do
          for word in ("a b"):gmatch("%a") do
            for tag in pairs(monk.tags) do
              print(hour, part, key, word, tag, pause(HOURS[hour].prayers))
            end
          end
        end
      end
    end
  end,
  iterator = function()
    for count in function(_, last) return pause(last < 2 and last + 1 or nil) end, nil, 0 do
      print(count)
    end
  end,
  protected = function()
    print(xpcall(function() return pcall(function() error(pause("inner"), 0) end), error("outer", 0) end, string.upper))
  end,
  constructor = function() print(table.unpack({ rung, "text", pause(nil, 4) }, 1, 4)) end,
  index = function() print(rung, slow.four) end,
  assignment = function() slow.key = rung end,
  operator = function() print(rung + (slow + 1)) end,
  comparison = function() print(rung, slow < slow) end,
  concatenation = function() print(rung .. "a" .. slow .. "b" .. rung) end,
  block = function()
    do
      local _ <close> = setmetatable({}, { __close = function() print("block closed") end })
      local _ <close> = slow
    end
    print("after the block")
  end,
  returning = function() print(returning(1, nil, 3)) end,
  shared = function(e)
    local count, hour, tags = 0, HOURS[2], e.tags
    e.data.count = function()
      count = count + 1
      return count
    end
    rpg.own(e:watch("candles", function(new) print("candles", new, e.data.count()) end))
    print(rpg.wait_until({ "candles > 1", function() return count > 1 end }, 1), count, hour.name, tags.awake)
  end,
  steps = function()
    for _, step in ipairs(STEPS) do
      print(step())
    end
  end,
}

for name, way in pairs(ways) do
  rpg.rule(name, { each = "awake", run = way })
end

rpg.rule("ringer", { each = "awake", run = function(e)
  for _ = 1, 6 do
    rung = rung + 1
    holes[rung % 4 + 1], holes[#holes + 1], holes[rung * 8] = nil, rung, rung
    seen[{ rung }], seen[e] = rung, tostring(HOURS[1])
    e.candles = e.candles + 1
    e.data.tally:add(rung)
    print(rung, #holes, e.data.tally.count, seen[e], tostring({}), select(2, next(seen, e)))
    rpg.wait(0.03)
  end
  e:emit("bell")
end })
