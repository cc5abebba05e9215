-- The sword is now a stronger sabre, and the blessing has a new name. renames.txt tells the server so.
local rpg = require "rpg"

rpg.stat("attack", { base = 10 })
rpg.item("sabre", { slot = "hand", modifiers = { { "attack", add = 8 } } })
rpg.buff("inspired", { duration = 20, modifiers = { { "attack", more = 1 } } })

rpg.ability("pray", {
  cooldown = 30,
  on_use = function(e)
    e:apply("inspired")
  end,
})

-- An import runs no `on_start`, so a character gets one weapon in its life.
rpg.trait("armed", {
  on_start = function(self)
    self.owner:equip("sabre")
  end,
})
