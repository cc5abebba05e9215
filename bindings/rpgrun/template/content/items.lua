-- The project's items.
require "content.buffs"

rpg.item("iron sword", { slot = "weapon", tags = { "weapon" }, modifiers = { { "attack", add = 5 } } })

rpg.affix("of Embers", {
  kind = "suffix",
  params = { chance = { 30, 50 } },
  text = "{chance}% chance to ignite",
  on_dealt_damage = function(self, ev)
    if not ev.tags.periodic and rpg.chance(self.params.chance / 100) then
      ev.target:apply("burning", { source = self.owner })
    end
  end,
})
