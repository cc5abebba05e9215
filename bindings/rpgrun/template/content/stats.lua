-- What every entity has. A value is declared before anything names it.

rpg.stat("max_hp", { base = 100, min = 1 })
rpg.stat("attack", { base = 10 })
rpg.stat("armor", { base = 0, min = 0 })
rpg.resource("hp", { max = "max_hp", life = true })

rpg.damage_type("physical", { taken = "amount * 100 / (100 + armor)" })
rpg.damage_type("fire")
