-- Readies a host's own Lua state for a random script: see test_random_scripts.c.
local write_line, scene = ...

_G.rpg = require "rpg"

package.preload.scene = assert(load(scene, "@scene.lua"))

function _G.print(...)
  local words = table.pack(...)
  for i = 1, words.n do
    words[i] = tostring(words[i])
  end
  write_line(table.concat(words, "\t") .. "\n")
end

-- The order of Lua's own `next` differs from one state to another, so that no two runs could be compared.
local stock_next = next

local function rank(key)
  local is_table = type(key) == "table"
  return type(key) .. tostring(is_table and key.rank or (is_table or type(key) == "userdata") and key.id or key)
end

function _G.next(list, after)
  local best
  for key in stock_next, list do
    if (after == nil or rank(key) > rank(after)) and (best == nil or rank(key) < rank(best)) then
      best = key
    end
  end
  return best, rawget(list, best)
end

function _G.pairs(list)
  local metatable = getmetatable(list)
  if metatable and metatable.__pairs then
    return metatable.__pairs(list)
  end
  return next, list, nil
end
