-- The numbers that every fighter has, and the buffs that change them.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100, round = "floor" })
rpg.stat("regeneration")
rpg.resource("hp", { max = "max_hp", regen = "regeneration", life = true, each = "fighter" })
rpg.stat("attack", { base = 10 })
rpg.stat("speed", { base = 2, min = 0.5 }) -- tiles a second
rpg.stat("haste", { base = 1 }) -- attacks a second
rpg.var("wave", 0)

rpg.buff("burning", { duration = 3, period = 0.5, damage = { amount = "ceil(0.15 * source.attack)" } })
rpg.buff("poisoned", { duration = 4, period = 1, max_stacks = 3, damage = { amount = "stacks" } })
rpg.buff("chilled", { duration = 2.5, modifiers = { { "speed", more = -0.5 } } })
rpg.buff("frenzy", {
  duration = 6,
  max_stacks = 5,
  modifiers = { { "haste", inc = "0.1 * stacks" }, { "speed", inc = "0.05 * stacks" } },
})
