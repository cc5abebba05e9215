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

-- Those that only change numbers are in a sheet. Those below have hooks, and so need Lua.
rpg.affix_table("arena/affixes.csv")

rpg.affix("Vampiric", {
  kind = "prefix",
  weight = { { "weapon.melee", 600 } },
  params = { share = { 0.15, 0.3 } },
  text = "{share * 100}% life steal",
  on_dealt_damage = function(self, ev)
    self.owner:heal(math.floor(ev.amount * self.params.share))
  end,
})

---A suffix whose hits may leave a buff on their target.
---@param name string
---@param buff string
---@param verb string
local function inflicting(name, buff, verb)
  rpg.affix(name, {
    kind = "suffix",
    weight = 1000,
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
