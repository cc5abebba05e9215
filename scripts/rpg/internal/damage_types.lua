-- Damage types and the stats that go with each, for `rpg.combat` and `rpg.statuses`.
local common = require "rpg.internal.common"

local damage_types = {}

common.provide("stat", "damage", { label = "Damage" })
common.provide("stat", "damage_taken", { base = 1, min = 0, label = "Damage taken" })
common.provide("stat", "armor", { min = 0, label = "Armor" })
common.provide("stat", "armor_scale", { base = 100, min = 1 })
common.provide("stat", "armor_penetration", { min = 0, max = 1, label = "Armor penetration" })

-- A game may declare these stats without their bounds. Armour below 0 adds damage, and there is none to penetrate.
local THROUGH_ARMOR = "amount * damage_taken * (armor_scale - min(armor, 0))"
  .. " / (armor_scale + max(armor, 0) * (1 - min(source.armor_penetration, 1)))"

---@param name string
---@param define fun(kind: rpg.DefinitionKind, name: string, options: table?)
---@param given { tags: rpg.Tags?, label: string?, text: string? }
local function declare(name, define, given)
  local key = common.identifier(name)
  local taken, title = THROUGH_ARMOR, given.label or common.title(name)
  if name ~= "physical" then
    taken = ("amount * damage_taken * (1 - %s_res + source.%s_penetration)"):format(key, key)
    define("stat", "max_" .. key .. "_res", { base = 0.75, max = 1, tags = "max_resistance",
      label = title .. " resistance cap" })
    define("stat", key .. "_res", { max = "max_" .. key .. "_res", tags = "resistance",
      label = title .. " resistance" })
    define("stat", key .. "_penetration", { tags = "penetration", label = title .. " penetration" })
  end
  define("damage_type", name, { scale = "damage", taken = taken, tags = given.tags, label = given.label,
    text = given.text })
  define("stat", key .. "_min", { min = 0, label = title .. " damage, minimum" })
  define("stat", key .. "_max", { min = 0, label = title .. " damage, maximum" })
  define("stat", "converted_to_" .. key, { min = 0, label = title .. " conversion" })
end

for _, name in ipairs({ "physical", "fire", "cold", "lightning", "poison" }) do
  declare(name, common.provide, {})
end

---@param name string
---@param given { tags: rpg.Tags?, label: string?, text: string? }
function damage_types.define(name, given)
  declare(name, common.define, given)
end

return damage_types
