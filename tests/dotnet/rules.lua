-- The content that the C# tests play with.
rpg.stat("max_hp", { base = 100 })
rpg.stat("attack", { base = 10, label = "Attack" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.resource("mana", { max = 50 })
rpg.resource("rage")
rpg.flag("silenced")
rpg.var("gold", 0)
rpg.damage_type("fire")
rpg.event("shout")
rpg.event("earn")

rpg.buff("burning", {
  tags = "curse", duration = 3, period = 1, max_stacks = 5, params = { dps = 5 },
  damage = { amount = "dps * stacks", type = "fire" }, text = "{dps} a second",
})
rpg.buff("ward", { shield = { amount = 30 } })
rpg.buff("drowsy", { when = "hp < 10" })
rpg.trait("blessed", { immune = "curse" })
rpg.trait("mighty", {
  params = { bonus = 1 },
  modifiers = { { "attack", add = "bonus" }, { "attack", add = "target.gold", only = "bribe" } },
})
rpg.archetype("wolf", { tags = "beast", attack = 30 })

rpg.item("axe", { slot = "hand", label = "Axe", modifiers = { { "attack", add = 20 } } })
rpg.affix("Keen", { params = { edge = { 1, 9 } }, text = "+{edge} attack", modifiers = { { "attack", add = "edge" } } })

rpg.ability("bolt", {
  cost = { mana = 20 }, cooldown = 2, range = 10, blocked_by = "silenced", tags = "spell",
  on_use = function(caster, target) target:take_damage(15, { source = caster }) end,
})
rpg.ability("blink", { learned = true, cast_time = 1, on_use = function(caster, point) caster.x = point.x end })

rpg.rule("wages", { on = "earn", run = function(e, ev) e.gold = e.gold * 10 + ev.amount end })
