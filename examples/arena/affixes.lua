-- Weapons, and the affixes that they roll.
local rpg = require "rpg"

---@param name string
---@param kind "melee"|"focus"
---@param attack number
local function weapon(name, kind, attack)
  rpg.item(name, {
    slot = "weapon",
    tags = { "weapon." .. kind },
    max_prefixes = 1,
    max_suffixes = 1,
    modifiers = { { "attack", add = attack } },
  })
end

weapon("Longsword", "melee", 4)
weapon("Club", "melee", 8)
weapon("Dagger", "melee", 2)
weapon("Staff", "focus", 4)
weapon("Censer", "focus", 1)
weapon("Wand", "focus", 3)

rpg.affix("Cruel", {
  kind = "prefix",
  params = { bonus = { 0.1, 0.25 } },
  text = "+{bonus * 100}% attack",
  modifiers = { { "attack", inc = "bonus" } },
})

rpg.affix("Swift", {
  kind = "prefix",
  params = { bonus = { 0.1, 0.25 } },
  text = "+{bonus * 100}% speed",
  modifiers = { { "speed", inc = "bonus" } },
})

rpg.affix("Keen", {
  kind = "prefix",
  params = { bonus = { 0.1, 0.2 } },
  text = "+{bonus * 100}% crit chance",
  modifiers = { { "crit_chance", add = "bonus" } },
})

rpg.affix("Desperate", {
  kind = "prefix",
  params = { bonus = { 0.3, 0.6, step = 0.05 } },
  text = "+{bonus * 100}% damage if hurt",
  modifiers = { { "damage", inc = "bonus", when = "hp < 0.5 * max_hp" } },
})

rpg.affix("Vampiric", {
  kind = "prefix",
  weight = { { "weapon.melee", 100 } },
  params = { share = { 0.15, 0.3 } },
  text = "{share * 100}% life steal",
  on_dealt_damage = function(self, ev)
    self.owner:heal(math.floor(ev.amount * self.params.share))
  end,
})

rpg.affix("of the Bear", {
  kind = "suffix",
  params = { life = { 20, 40 } },
  text = "+{life} life",
  modifiers = { { "max_hp", add = "life" } },
})

rpg.affix("of Iron", {
  kind = "suffix",
  params = { bonus = { 10, 20 } },
  text = "+{bonus} armor",
  modifiers = { { "armor", add = "bonus" } },
})

rpg.affix("of Warding", {
  kind = "suffix",
  params = { bonus = { 0.25, 0.45 } },
  text = "+{bonus * 100}% resistance",
  modifiers = { { "resistance", add = "bonus" } },
})

---A suffix whose hits may leave a buff on their target.
---@param name string
---@param buff string
---@param verb string
local function inflicting(name, buff, verb)
  rpg.affix(name, {
    kind = "suffix",
    params = { chance = { 0.2, 0.4 } },
    text = "{chance * 100}% to " .. verb,
    on_dealt_damage = function(self, ev)
      if not ev.tags.periodic and rpg.chance(self.params.chance) then
        ev.target:apply(buff, { source = self.owner })
      end
    end,
  })
end

inflicting("of Embers", "burning", "ignite")
inflicting("of Vipers", "poisoned", "poison")
