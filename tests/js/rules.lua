-- The game that the tests of the JavaScript API play.
local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.stat("attack", { base = 10, label = "Attack" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.resource("mana", { max = 50 })
rpg.flag("stunned")
rpg.var("gold", 0)
rpg.damage_type("fire")
rpg.event("shout")

rpg.buff("burning", {
  tags = { "debuff.fire" }, duration = 3, period = 1, max_stacks = 5, params = { heat = 5 },
  damage = { amount = "heat * stacks", type = "fire" }, text = "{heat} a second",
})
rpg.buff("enraged", { duration = 2, modifiers = { { "attack", more = 0.5 } } })
rpg.trait("fireproof", { immune = { "debuff.fire" } })
rpg.trait("mighty", { params = { might = 1 }, modifiers = { { "attack", add = "might" } } })

rpg.item("axe", { slot = "hand", label = "Axe", modifiers = { { "attack", add = 20 } } })
rpg.affix("Keen", { params = { edge = { 1, 9 } }, text = "+{edge} attack", modifiers = { { "attack", add = "edge" } } })

rpg.ability("fireball", {
  cost = { mana = 20 }, cooldown = 4, cast_time = 1, range = 10, blocked_by = { "stunned" },
  on_use = function(caster, target) target:take_damage(30, { type = "fire", source = caster }) end,
})
rpg.ability("blink", { learned = true, on_use = function(caster, point) caster.x = point.x end })

rpg.rule("echo", { on = "shout", run = function(e, ev)
  rpg.wait(1)
  print(e.name, ev.word, ev.loud, ev.times, ev.at and ev.at.name)
end })
