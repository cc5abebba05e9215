-- This runs in the engine's own Lua 5.4, not in LuaJIT: `//` would not even parse there.
local rpg = require "rpg"

rpg.resource("hp", { max = 100, regen = 2, life = true })
rpg.event("sound")

rpg.buff("burning", {
  duration = 3,
  period = 1,
  damage = { amount = 25 // 2 },
  on_start = function(self)
    self.owner:emit("sound", { name = "crackle" })
  end,
})

rpg.spawn("troll")
