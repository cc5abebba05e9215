-- A module with state of its own, which entities' `data` leads to.
local rpg = require "rpg"

local guild, headcount = { roll = {} }, 0

rpg.event("enlist")
rpg.rule("enlisting", { on = "enlist", run = function(e)
  headcount, guild.roll[#guild.roll + 1] = headcount + 1, e
  e.data.guild, e.data.headcount = guild, function() return headcount end
end })

return guild
