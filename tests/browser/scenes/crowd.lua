-- Ten thousand entities, of which a tenth are on the move; or as many, and one in so many, as the arguments say.
local rpg = require "rpg"

require "camp_rules"

local count, one_in = tonumber(arg[1]) or 10000, tonumber(arg[2]) or 10

for i = 0, count - 1 do
  local entity = rpg.spawn("extra " .. i, { team = i // 2500 + 1, x = i % 100, y = i // 100 })
  if i % one_in == 0 then
    entity:chase("x", 1000, { rate = 1 })
    entity:apply("burning")
  end
end
