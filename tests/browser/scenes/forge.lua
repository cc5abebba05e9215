-- What a designer tunes: bases that are formulas, buffs with params and instances, and hits with a cause.
local rpg = require "rpg"

rpg.stat("vigour", { base = 10 })
rpg.stat("max_hp", { base = "vigour * 10" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("attack", { base = 10 })
rpg.stat("armor")
rpg.stat("resistance", { max = 0.75 })
rpg.stat("chance_to_shrug_off_a_critical_hit_from_behind", { base = 0.0004 })
rpg.var("gold", 123456789)
rpg.damage_type("fire", { taken = "amount * (1 - resistance)" })

rpg.buff("bleeding", { instances = "many", params = { depth = 1 }, modifiers = { { "armor", add = "-depth" } } })
rpg.buff("blessed", { modifiers = { { "attack", add = "source.attack * stacks" } }, max_stacks = 3 })
rpg.buff("burning", { duration = 1, period = 1 / 60, damage = { amount = 50, type = "fire" } })
rpg.buff("ward", { shield = 3 })
rpg.buff("cursed by the thrice-drowned queen of the salt marshes", { tags = { "curse" } })
rpg.trait("desperate", { when = "hp < 10", modifiers = { { "attack", more = 1 } } })
rpg.trait("holy", { immune = { "curse" } })
rpg.trait("brutal", {
  on_dealing_damage = function(_, ev)
    ev.amount = ev.amount * 2
  end,
})

rpg.item("axe", { slot = "hand", max_prefixes = 1, max_suffixes = 1, modifiers = { { "attack", add = 5 } } })
rpg.affix("Heavy", { params = { n = { 1, 1000 } }, text = "+{n} armor", modifiers = { { "armor", add = "n" } } })
rpg.affix("of Despair", { kind = "suffix", when = "hp < 10", text = "helps at the last" })

rpg.ability("scorch", {
  cooldown = 2,
  on_use = function(caster, target)
    target:take_damage(10, { source = caster, type = "fire" })
  end,
})

rpg.rule("flee", { each = "hero", when = "alive and hp < 0.3 * max_hp and not has('ward')", run = function() end })
rpg.rule("howl", { each = "beast", run = function() end })
rpg.rule("flinch", { on = "took_damage", when = "ev.tags.critical", run = function() end })

rpg.spawn("Zoë", { tags = { "hero" }, traits = { "desperate", "brutal" }, team = 1 })
local wolf = rpg.spawn("Bjørn's wolf", { tags = { "beast" }, traits = { "holy" }, buffs = { "ward" }, x = 6 })
wolf:set_base("attack", 7)
wolf:set_base("armor", 30)
wolf:set_base("resistance", 0.5)
