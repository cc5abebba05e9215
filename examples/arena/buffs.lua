-- Everything that can be put on a fighter. None of it runs any Lua.
local rpg = require "rpg"

rpg.buff("burning", {
  tags = { "debuff" },
  duration = 3,
  period = 1,
  damage = { amount = "0.3 * source.attack", type = "fire" },
})

rpg.buff("poisoned", {
  tags = { "debuff" },
  duration = 5,
  period = 1,
  max_stacks = 5,
  damage = { amount = "0.1 * source.attack * stacks", type = "poison" },
})

rpg.buff("dazed", {
  tags = { "debuff.stun" },
  duration = 1.5,
  modifiers = { { "stunned", set = true } },
})

rpg.buff("hexed", {
  tags = { "debuff.curse" },
  duration = 6,
  modifiers = { { "armor", more = -0.5 }, { "speed", more = -0.3 } },
})

rpg.buff("warded", { duration = 8, shield = "4 * source.attack" })

rpg.buff("inspired", { modifiers = { { "damage", inc = 0.2 } } })
rpg.buff("banner", { aura = { buff = "inspired", radius = 6, affects = "allies" } })

rpg.buff("enraged", {
  immune = { "debuff.stun" },
  modifiers = { { "speed", more = 0.5 } },
})

rpg.buff("frenzied", {
  max_stacks = 99,
  modifiers = { { "damage", inc = "0.5 * stacks" } },
})
