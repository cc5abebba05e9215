local rpg = require "rpg"
rpg.strings("strings/game.csv")
rpg.buff("hasted", { label = "Keen" })
