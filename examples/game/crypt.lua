-- The Crypt: every rule of the game. The host only reads keys, knows the walls, and draws.
local rpg = require "rpg"
require "rules.stats"
require "rules.loot"
require "rules.hero"
require "rules.monsters"

local hero = rpg.spawn("hero", { archetype = "hero", x = 12, y = 7 })

rpg.display({ of = hero, text = "Wave {world.wave}  Life {ceil(hp)}/{max_hp}  Attack {attack:.1f}" })
rpg.display({ kind = "banner", of = hero, when = "not alive", text = "You died. Hold R to undo it." })
