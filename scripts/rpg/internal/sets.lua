-- Which set an item is a piece of.
local new_registry = require "rpg.internal.registry"

local sets = { by_piece = new_registry("set piece") }

---@param item rpg.Item|string|nil An item, or the name of a base.
---@return string? piece The unique's name if a set lists that, else the base's.
---@return table? set
function sets.piece_of(item)
  local piece = item
  if type(item) == "table" then
    piece = item.unique and sets.by_piece:find(item.unique) and item.unique or item.base
  end
  return piece --[[@as string?]], piece and sets.by_piece:find(piece --[[@as string]])
end

return sets
