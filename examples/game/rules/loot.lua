-- Items, their affixes, and how they come to lie on the floor.
local rpg = require "rpg"

rpg.var("offer", 0) -- of the world: the id of the loot that the hero could take

rpg.item("Sword", { slot = "hand", max_prefixes = 1, max_suffixes = 1, modifiers = { { "attack", add = 4 } } })
rpg.item("Amulet", { slot = "neck", max_prefixes = 1, max_suffixes = 1, modifiers = { { "regeneration", add = 1 } } })
local BASE_TEXTS = { Sword = "+4 attack", Amulet = "+1 life a second" }

rpg.affix("Cruel", {
  params = { bonus = { 0.2, 0.6, step = 0.05 } },
  text = "+{bonus * 100}% attack",
  modifiers = { { "attack", inc = "bonus" } },
})
rpg.affix("Swift", {
  params = { bonus = { 0.15, 0.4, step = 0.05 } },
  text = "+{bonus * 100}% attack speed",
  modifiers = { { "haste", inc = "bonus" } },
})
rpg.affix("Stout", {
  params = { life = { 15, 50 } },
  text = "+{life} life",
  modifiers = { { "max_hp", add = "life" } },
})

for _, proc in ipairs({ { "of Embers", "burning", "ignite" }, { "of Frost", "chilled", "chill" } }) do
  rpg.affix(proc[1], {
    kind = "suffix",
    params = { chance = { 30, 80, step = 5 } },
    text = "{chance}% chance to " .. proc[3],
    on_dealt_damage = function(self, ev)
      if ev.tags.blow and rpg.chance(self.params.chance / 100) then
        ev.target:apply(proc[2], { source = self.owner })
      end
    end,
  })
end

---@param item rpg.Item
---@return string
local function title(item)
  local words = item.base
  for _, affix in ipairs(item.affixes or {}) do
    local is_suffix = affix.name:find("^of ")
    words = is_suffix and words .. " " .. affix.name or affix.name .. " " .. words
  end
  return words
end

rpg.rule("drop loot", {
  on = "died",
  each = "monster",
  run = function(monster)
    local is_first = rpg.world.wave == 1
    if not (is_first or rpg.chance(0.25)) then
      return
    end
    local item = rpg.roll((is_first or rpg.chance(0.5)) and "Sword" or "Amulet", { affixes = 2 })
    local loot = rpg.spawn(item.base, { tags = { "loot" }, x = monster.x, y = monster.y })
    loot.data.item = item
    local lines = { title(item), BASE_TEXTS[item.base], table.unpack(rpg.describe(item)) }
    rpg.display({ kind = "tooltip", of = loot, text = table.concat(lines, "\n"), when = "world.offer == " .. loot.id })
  end,
})
