-- Damage types and the stats that go with each, for `rpg.combat` and `rpg.statuses`.
local rpg = require "rpg"
local common = require "rpg.internal.common"

local damage_types = {}

common.provide("stat", "damage")
common.provide("stat", "damage_taken", { base = 1, min = 0 })
common.provide("stat", "armor", { min = 0 })
common.provide("stat", "armor_scale", { base = 100, min = 1 })
common.provide("stat", "armor_penetration", { min = 0, max = 1 })

---@param name string
---@param define fun(kind: rpg.DefinitionKind, name: string, options: table?)
local function declare(name, define)
  local key = common.identifier(name)
  local taken = "amount * damage_taken * armor_scale / (armor_scale + armor * (1 - source.armor_penetration))"
  if name ~= "physical" then
    taken = ("amount * damage_taken * (1 - %s_res + source.%s_penetration)"):format(key, key)
    define("stat", "max_" .. key .. "_res", { base = 0.75, max = 1, tags = "max_resistance" })
    define("stat", key .. "_res", { max = "max_" .. key .. "_res", tags = "resistance" })
    define("stat", key .. "_penetration", { tags = "penetration" })
  end
  define("damage_type", name, { scale = "damage", taken = taken })
  define("stat", key .. "_min", { min = 0 })
  define("stat", key .. "_max", { min = 0 })
  define("stat", "converted_to_" .. key, { min = 0 })
end

for _, name in ipairs({ "physical", "fire", "cold", "lightning", "poison" }) do
  declare(name, common.provide)
end

---@param name string
function damage_types.define(name)
  declare(name, common.define)
end

---@class rpg.internal.DamageStats
---@field type string
---@field min string
---@field max string
---@field converted string

---@type table<string, rpg.internal.DamageStats>
local stats_by_type = {}

---The names of a type's stats; nil for a type that the game declared without them.
---@param name string
---@return rpg.internal.DamageStats?
function damage_types.stats_of(name)
  if not stats_by_type[name] then
    local key = common.identifier(name)
    local stats = { type = name, min = key .. "_min", max = key .. "_max", converted = "converted_to_" .. key }
    stats_by_type[name] = rpg.definition("stat", stats.converted) and stats
  end
  return stats_by_type[name]
end

---Those of every type that has them, in order of declaration.
---@return rpg.internal.DamageStats[]
function damage_types.list()
  local list = {}
  for _, name in ipairs(rpg.definitions("damage_type")) do
    list[#list + 1] = damage_types.stats_of(name)
  end
  return list
end

return damage_types
