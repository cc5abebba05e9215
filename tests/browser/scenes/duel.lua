-- For the report: a name that looks like markup, wherever a name is shown. The rival wins if it survives.
local rpg = require "rpg"

local MARKUP = "<img src=x onerror=alert(1)>"

rpg.resource("hp", { max = 100, life = true })
rpg.buff(MARKUP, { duration = 1, period = 1, damage = { amount = 5 } })

local hero, rival = rpg.spawn("hero", { team = 1 }), rpg.spawn(MARKUP, { team = 2 })
hero:apply(MARKUP, { source = rival })
rpg.tick(60)
rpg.metric(MARKUP, rival:take_damage(rpg.random(50, 150), { source = hero }))
rival:heal(10, { source = rival })
rpg.stop(rival.alive and rival.name or hero.name)
