-- The project's buffs.
require "content.stats"

rpg.buff("burning", {
  duration = 3,
  period = 1,
  max_stacks = 3,
  tags = { "debuff" },
  damage = { amount = "0.2 * source.attack * stacks", type = "fire" },
})

rpg.buff("enraged", { duration = 5, modifiers = { { "attack", more = 0.5 } } })
