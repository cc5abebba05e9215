-- Gear, a buff and a cooldown. The patch replaces this module.
local rpg = require "rpg"

rpg.stat("attack", { base = 10 })
rpg.item("sword", { slot = "hand", modifiers = { { "attack", add = 5 } } })
rpg.buff("blessed", { duration = 20, modifiers = { { "attack", more = 1 } } })

rpg.ability("pray", {
  cooldown = 30,
  on_use = function(e)
    e:apply("blessed")
  end,
})

-- An import runs no `on_start`, so a character gets one weapon in its life.
rpg.trait("armed", {
  on_start = function(self)
    self.owner:equip("sword")
  end,
})
