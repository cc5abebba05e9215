-- Which set an item is a piece of.
local new_registry = require "rpg.internal.registry"

local set_pieces = { registry = new_registry("set piece") }

---@param item table|string|nil An item, or the name of a base.
---@return string? piece The unique's name if a set lists that, else the base's.
---@return table? set
function set_pieces.piece_of(item)
  local piece = item
  if type(item) == "table" then
    piece = item.unique and set_pieces.registry:find(item.unique) and item.unique or item.base
  end
  return piece --[[@as string?]], piece and set_pieces.registry:find(piece --[[@as string]])
end

return set_pieces
