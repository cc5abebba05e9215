-- Set-up and assertions for the tests of the standard library.
local lu = require "luaunit"
local rpg = require "rpg"

local support = {}

--- A new world of ten ticks a second, with life and mana. Returns the named modules.
function support.start(...)
  rpg.reset({ tick_rate = 10, seed = 1 })
  rpg.stat("max_hp", { base = 1000 })
  rpg.resource("hp", { max = "max_hp", life = true })
  rpg.resource("mana", { max = 100 })
  local modules = {}
  for index, name in ipairs({ ... }) do
    modules[index] = require("rpg." .. name)
  end
  return table.unpack(modules)
end

function support.pass(seconds)
  rpg.tick(math.floor(seconds * rpg.tick_rate() + 0.5))
end

--- Asserts that the results which follow `reason` are `nil, reason`.
function support.refused(reason, ...)
  lu.assertEquals({ ... }, { nil, reason })
end

--- Asserts that `action`, written on the line of this call, raises an error at that place with these words.
function support.rejects(action, ...)
  local _, place = pcall(error, "", 3)
  local ok, message = pcall(action)
  lu.assertFalse(ok, "expected an error")
  lu.assertEquals(message:sub(1, #place), place, message)
  for _, word in ipairs({ ... }) do
    lu.assertStrContains(message, word)
  end
end

--- The share of `tries` calls that return something true.
function support.share(tries, attempt)
  local count = 0
  for _ = 1, tries do
    count = count + (attempt() and 1 or 0)
  end
  return count / tries
end

return support
