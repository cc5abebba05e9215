-- Crafting: copies of an item with other affixes. A refusal draws no random number.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local rarities = require "rpg.internal.rarities"
local weighted = require "rpg.internal.weighted"

local crafting = {}

---@alias rpg.loot.Refusal "unique"|"full"|"unavailable"|"absent"

---@param affix rpg.ItemAffix|string
---@return string
local function name_of(affix)
  return type(affix) == "table" and affix.name or affix --[[@as string]]
end

---@generic T
---@param value T
---@return T
local function copy_of(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, member in pairs(value) do
    copy[key] = member
  end
  return copy
end

---A copy of an item, with whatever fields the game has added, but for its affixes.
---@param item rpg.Item
---@param affixes rpg.ItemAffix[]
---@return rpg.Item
local function with_affixes(item, affixes)
  local copy = copy_of(item)
  copy.affixes = affixes
  return copy
end

---Copies of an item's affixes, so that no two items share a table.
---@param item rpg.Item
---@return rpg.ItemAffix[]
local function copy_affixes(item)
  check.value(item.affixes, "list?", "affixes")
  local copies = {}
  for index, affix in ipairs(item.affixes or {}) do
    copies[index] = copy_of(affix)
    if type(affix) == "table" then
      copies[index].params = copy_of(affix.params)
    end
  end
  return copies
end

---The set of these affixes, or nil if the item lacks one of them.
---@param item rpg.Item
---@param affixes? (rpg.ItemAffix|string)[]
---@return table<string, true>?
local function find_all(item, affixes)
  local has, found = {}, {}
  for _, affix in ipairs(item.affixes or {}) do
    has[name_of(affix)] = true
  end
  for _, affix in ipairs(affixes or {}) do
    local name = name_of(affix)
    if not has[name] then
      check.defined("affix", name)
      return nil
    end
    found[name] = true
  end
  return found
end

---A roll on an item that exists.
---@class rpg.internal.Craft
---@field rarity rpg.internal.Rarity
---@field options rpg.RollOptions
---@field low integer The fewest draws that the rarity leaves; below 0 if the kept affixes pass its lowest count.
---@field high integer

---@param item rpg.Item
---@param rarity rpg.internal.Rarity With `affixes`, if it is to allow any.
---@param kept rpg.ItemAffix[]
---@param force? string|true
---@return rpg.internal.Craft?
---@return rpg.loot.Refusal? reason
local function plan(item, rarity, kept, force)
  local low, high = weighted.count_ends(rarity.affixes or 0)
  if #kept + (force and 1 or 0) > high then
    return nil, "full"
  end
  local options = rarities.roll_options(rarity, item.level, force and 1 or 0)
  options.keep, options.force = kept, force
  if force or #kept > 0 then -- the odds refuse as the roll would, and draw nothing
    local odds, reason = rpg.affix_odds(item.base, options)
    if not odds then
      return nil, reason
    end
  end
  return { rarity = rarity, options = options, low = low - #kept, high = high - #kept }
end

---@param item rpg.Item
---@param craft rpg.internal.Craft
---@param draws integer
---@return rpg.Item
local function carry_out(item, craft, draws)
  local options = craft.options
  options.affixes = math.max(draws, options.force and 1 or 0)
  local affixes = assert(rpg.roll(item.base, options)).affixes
  -- The roll fills in the params that a kept affix leaves out, which would change its numbers.
  local kept = options.keep or {}
  local copy = with_affixes(item, table.move(kept, 1, #kept, 1, affixes))
  copy.rarity = craft.rarity.name
  return copy
end

---@class rpg.loot.AddOptions
---@field rarity? string Changes the rarity too.
---@field force? string A tag, which the first new affix has.

---@class rpg.loot.RerollOptions: rpg.loot.AddOptions
---@field keep? (string|rpg.ItemAffix)[] Affixes of the item that stay, with their numbers.

---@param item rpg.Item
---@param options? rpg.loot.RerollOptions
---@return rpg.internal.Craft?
---@return rpg.loot.Refusal? reason
local function plan_reroll(item, options)
  check.value(item, "table", "item")
  local given = check.options(options, { rarity = "string?", keep = "list?", force = "string?" })
  if item.unique then
    return nil, "unique"
  end
  local name, staying, kept = given.rarity or item.rarity, find_all(item, given.keep), {}
  local rarity = name and rarities.get(name) or { affixes = #(item.affixes or {}) }
  if not staying then
    return nil, "absent"
  end
  for _, affix in ipairs(given.keep and copy_affixes(item) or {}) do
    kept[#kept + 1] = staying[name_of(affix)] and affix or nil
  end
  return plan(item, rarity, kept, given.force)
end

---A copy of an item with new affixes: as many as its rarity has, or as it had if it has no rarity.
---@param item rpg.Item
---@param options? rpg.loot.RerollOptions
---@return rpg.Item?
---@return rpg.loot.Refusal? reason
function crafting.reroll(item, options)
  local craft, reason = plan_reroll(item, options)
  if not craft then
    return nil, reason
  end
  return carry_out(item, craft, weighted.roll_count({ craft.low, craft.high }))
end

---The chance of each affix after `reroll`, by name.
---@param item rpg.Item
---@param options? rpg.loot.RerollOptions
---@return table<string, number>?
---@return rpg.loot.Refusal? reason
function crafting.reroll_odds(item, options)
  local craft, reason = plan_reroll(item, options)
  if not craft then
    return nil, reason
  end
  local odds = {}
  rarities.add_odds(odds, 1, item.base, craft.options, craft.low, craft.high)
  return odds
end

---@param item rpg.Item
---@param options? rpg.loot.AddOptions
---@return rpg.internal.Craft?
---@return rpg.loot.Refusal? reason
local function plan_addition(item, options)
  check.value(item, "table", "item")
  local given = check.options(options, { rarity = "string?", force = "string?" })
  if item.unique then
    return nil, "unique"
  end
  local name, kept = given.rarity or item.rarity, copy_affixes(item)
  return plan(item, name and rarities.get(name) or { affixes = #kept + 1 }, kept, given.force or true)
end

---A copy of an item with one more affix.
---@param item rpg.Item
---@param options? rpg.loot.AddOptions
---@return rpg.Item?
---@return rpg.loot.Refusal? reason
function crafting.add_affix(item, options)
  local craft, reason = plan_addition(item, options)
  if not craft then
    return nil, reason
  end
  return carry_out(item, craft, 1)
end

---The chance of each affix after `add_affix`, by name.
---@param item rpg.Item
---@param options? rpg.loot.AddOptions
---@return table<string, number>?
---@return rpg.loot.Refusal? reason
function crafting.add_affix_odds(item, options)
  local craft, reason = plan_addition(item, options)
  if not craft then
    return nil, reason
  end
  return rpg.affix_odds(item.base, craft.options)
end

---@class rpg.loot.RemoveOptions
---@field affix? string The one to remove. Default: any, each as likely.
---@field keep? (string|rpg.ItemAffix)[] Affixes of the item that are not removed.

---A copy of an item with one affix fewer. Its rarity stays.
---@param item rpg.Item
---@param options? rpg.loot.RemoveOptions
---@return rpg.Item?
---@return rpg.loot.Refusal? reason
function crafting.remove_affix(item, options)
  check.value(item, "table", "item")
  local given = check.options(options, { affix = "string?", keep = "list?" })
  if item.unique then
    return nil, "unique"
  end
  local affixes, removable = copy_affixes(item), {}
  local staying, named = find_all(item, given.keep), find_all(item, { given.affix })
  if not (staying and named) then
    return nil, "absent"
  end
  for index, affix in ipairs(affixes) do
    if not staying[name_of(affix)] and (named[name_of(affix)] or not given.affix) then
      removable[#removable + 1] = index
    end
  end
  if #removable == 0 then
    return nil, "unavailable"
  end
  table.remove(affixes, removable[weighted.roll_count({ 1, #removable })])
  return with_affixes(item, affixes)
end

---A copy of an item with the same affixes, and their params rolled anew.
---@param item rpg.Item
---@return rpg.Item
function crafting.reroll_params(item)
  check.value(item, "table", "item")
  local names = {}
  for index, affix in ipairs(item.affixes or {}) do
    names[index] = name_of(affix)
  end
  return with_affixes(item, rpg.make(item.base, { level = item.level, affixes = names }).affixes)
end

return crafting
