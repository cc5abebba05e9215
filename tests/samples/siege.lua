-- siege.json was made with: rpgrun --tick-rate 4 --ticks 0 --save siege.json siege.lua
local rpg = require "rpg"
local siege = require "siege_content"

siege.begin()
for _ = 1, 38 do
  siege.move()
  rpg.tick()
end
siege.move()
