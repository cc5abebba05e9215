local rpg = require "rpg"

rpg.stat("max_hp", { base = 100 })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.stat("attack", { base = 10 })
rpg.var("gold", 0)
rpg.var("cursed", false)

rpg.buff("burning", { duration = 60, period = 0.1, damage = { amount = 0.1 } })
rpg.buff("enraged", { duration = 5, modifiers = { { "attack", more = 0.5 } } })
rpg.buff("inspired", {})
rpg.buff("banner", { aura = { buff = "inspired", radius = 3 } })
rpg.item("sword", { slot = "weapon", modifiers = { { "attack", add = 8 } } })
rpg.affix("of Luck", { kind = "suffix", params = { luck = { 1, 9 } }, text = "+{luck} luck" })
rpg.affix_table("camp_affixes.csv")
rpg.archetype("wolf", { max_hp = 40 })

rpg.rule("last stand", {
  each = "player",
  when = "hp < 30",
  run = function()
    rpg.wait(30)
  end,
})

rpg.rule("curse", {
  each = true,
  when = "cursed",
  run = function()
    error("<b>doomed</b>")
  end,
})
