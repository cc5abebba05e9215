-- Feeds the checksum with `#` of lists with holes, whose other keys are at addresses that differ between builds.
local rpg = require "rpg"

local lengths = {}
rpg.world.data.lengths = lengths

for _ = 1, 100 do
  local list, objects = {}, {}
  for step = 1, 100 do
    local slot = rpg.random(8)
    if objects[slot] then list[objects[slot]] = nil end
    objects[slot] = rpg.chance(0.5) and {} or "name" .. step
    list[objects[slot]] = rpg.chance(0.7) or nil
    list[rpg.random(20)] = rpg.chance(0.6) or nil
    if step % 10 == 0 then lengths[#lengths + 1] = #list end
  end
end
