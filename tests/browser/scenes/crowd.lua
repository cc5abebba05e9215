-- Ten thousand entities, of which a tenth are on the move.
local rpg = require "rpg"

require "camp_rules"

for i = 0, 9999 do
  local entity = rpg.spawn("extra " .. i, { team = i // 2500 + 1, x = i % 100, y = i // 100 })
  if i % 10 == 0 then
    entity:chase("x", 1000, { rate = 1 })
  end
end
