-- Rarities: how one is drawn, and what it asks of a roll of affixes.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local new_registry = require "rpg.internal.registry"
local weighted = require "rpg.internal.weighted"

local registry = new_registry("rarity")

local rarities = {}

---@class rpg.loot.RarityOptions: rpg.Wording
---@field affixes? integer|integer[] A count or `{ low, high }`. Default 0.
---@field weight? rpg.Formula On the finder, such as `"20 * (1 + magic_find)"`. Default 100.
---@field max_prefixes? integer The base's own limit holds too.
---@field max_suffixes? integer
---@field tags? rpg.Tags That affix weights see beside the base's.

---@class rpg.internal.Rarity: rpg.loot.RarityOptions
---@field name? string Nil for an item that has no rarity.

local OPTIONS = {
  affixes = "counts?",
  weight = "formula?",
  max_prefixes = "count?",
  max_suffixes = "count?",
  tags = "tags?",
  label = "string?",
  text = "string?",
}

---@param name string
---@param options? rpg.loot.RarityOptions
function rarities.define(name, options)
  check.value(name, "string", "name")
  local rarity = check.options(options, OPTIONS)
  rarity.name, rarity.tags = name, rarity.tags and common.tag_list(rarity.tags)
  registry:define(name, rarity)
end

---@param name string
---@return rpg.internal.Rarity
function rarities.get(name)
  return registry:get(name)
end

---@return rpg.internal.Rarity[]
local function list_all()
  local all = {}
  for index, name in ipairs(registry:names()) do
    all[index] = registry:get(name)
  end
  return all
end

---@param finder? rpg.Entity
---@return rpg.internal.Rarity
function rarities.draw(finder)
  return weighted.draw(list_all(), finder) or {}
end

---The rarities that a roll can have, each with its chance.
---@param name? string The one that it is given.
---@param finder? rpg.Entity
---@return { rarity: rpg.internal.Rarity, chance: number }[]
function rarities.odds(name, finder)
  if name then
    return { { rarity = registry:get(name), chance = 1 } }
  end
  local all, odds = list_all(), {}
  local weights, total = weighted.weigh(all, finder)
  for index, weight in ipairs(weights) do
    odds[#odds + 1] = weight > 0 and { rarity = all[index], chance = weight / total } or nil
  end
  return total > 0 and odds or { { rarity = {}, chance = 1 } }
end

---@param rarity rpg.internal.Rarity
---@param level? number
---@param count integer Of affixes to draw.
---@return rpg.RollOptions
function rarities.roll_options(rarity, level, count)
  return {
    level = level,
    affixes = count,
    max_prefixes = rarity.max_prefixes,
    max_suffixes = rarity.max_suffixes,
    tags = rarity.tags,
  }
end

---No item has more, so all counts from this one on roll alike.
local MOST_AFFIXES = 64

---Adds to `odds` those of a roll whose count of draws is any from `low` to `high`.
---@param odds table<string, number>
---@param share number The chance that it is this roll which is made.
---@param base string
---@param options rpg.RollOptions
---@param low integer
---@param high integer
function rarities.add_odds(odds, share, base, options, low, high)
  local last = math.min(high, math.max(low, MOST_AFFIXES))
  for count = low, last do
    local part = share * (count == last and high - last + 1 or 1) / (high - low + 1)
    options.affixes = math.max(count, options.force and 1 or 0)
    for name, chance in pairs(assert(rpg.affix_odds(base, options))) do
      odds[name] = math.min(1, (odds[name] or 0) + part * chance)
    end
  end
end

return rarities
