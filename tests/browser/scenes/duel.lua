-- For the report: a name that looks like markup, as an outcome, a metric and a source of damage.
local rpg = require "rpg"

require "camp"

local hero, rival = rpg.entity(1), rpg.entity(2)
rpg.metric(rival.name, hero:take_damage(rpg.random(10, 50), { source = rival }))
rpg.tick(30)
rpg.stop(rpg.chance(0.5) and rival.name or hero.name)
