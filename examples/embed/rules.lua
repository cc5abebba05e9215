-- The rules that main.c plays. Change a number and run it again: nothing needs compiling.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.stat("attack", { base = 10 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.archetype("knight", { tags = { "hero" }, attack = 20 })

rpg.buff("poisoned", { duration = 4, period = 1, damage = { amount = 20 } })
rpg.buff("enraged", { duration = 10, modifiers = { { "attack", more = 0.5 } } })

rpg.rule("last stand", {
  each = "hero",
  when = "alive and hp < 0.5 * max_hp",
  run = function(hero) hero:apply("enraged") end,
})
