-- A small world with one of each thing that the workbench shows.
local rpg = require "rpg"

require "camp_rules"

local hero = rpg.spawn("hero", { tags = { "player" }, team = 1 })
hero:apply("banner")
local rival = rpg.spawn("<img src=x onerror=alert(1)>", { team = 2, x = 6 })
rival:apply("burning", { source = hero })
rpg.display({ of = rival, text = "{name} has {hp}" })
print("<script>alert(2)</script>")
