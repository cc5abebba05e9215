local rpg = require "rpg"

---Takes one tick's step in a direction, sliding along walls.
---@param walker rpg.Entity
---@param dx number
---@param dy number
return function(walker, dx, dy)
  local length = math.sqrt(dx * dx + dy * dy)
  if length == 0 then
    return
  end
  local step = walker.speed / rpg.tick_rate() / length
  if not rpg.host.is_blocked(walker.x + dx * step, walker.y) then
    walker.x = walker.x + dx * step
  end
  if not rpg.host.is_blocked(walker.x, walker.y + dy * step) then
    walker.y = walker.y + dy * step
  end
end
