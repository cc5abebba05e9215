-- Simulated players, in place of a network: each does something twice a second.
local rpg = require "rpg"

local ROADS = { town = { "forest", "mine" }, forest = { "town", "mine" }, mine = { "town", "forest" } }
local roads = ROADS[arg[1] or "town"]

-- After the tick the server moves the character `to` that zone, or without one logs it out.
rpg.event("leave")

rpg.trait("player", {
  period = 0.5,
  on_tick = function(self)
    local e, roll = self.owner, rpg.random(1, 20)
    if roll <= 8 then
      local neighbour = rpg.near(e, 10)[1]
      if neighbour then
        e:emit("give", { to = neighbour, amount = rpg.random(1, 10) })
      end
    elseif roll <= 11 then
      e:emit("pledge")
    elseif roll <= 14 then
      rpg.use_ability(e, "pray")
    elseif roll <= 19 then
      local to = roads[rpg.random(1, #roads)]
      e.data.trips = e.data.trips + 1
      print(("%s starts trip %d to %s"):format(e.name, e.data.trips, to))
      e:emit("leave", { to = to })
    else
      print(e.name .. " logs out")
      e:emit("leave")
    end
  end,
})
