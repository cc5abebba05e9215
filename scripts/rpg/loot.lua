-- Rarities, affix tiers, unique items, sets, drop tables, crafting and odds.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local crafting = require "rpg.internal.crafting"
local drop_odds = require "rpg.internal.drop_odds"
local new_registry = require "rpg.internal.registry"
local set_pieces = require "rpg.internal.set_pieces"
local rarities = require "rpg.internal.rarities"
local weighted = require "rpg.internal.weighted"

---@class rpg.loot
local loot = {}

local uniques = new_registry("unique")
local sets = new_registry("set")
local drop_tables = new_registry("drop table")

---The fields that this module adds, which an item keeps when it is worn.
---@class rpg.Item
---@field rarity? string `"unique"` for a unique.
---@field unique? string Its name, if it is one.

---@param finder? rpg.Entity
---@return rpg.Entity? finder Nil if it is gone: a drop does not fail for that.
local function if_present(finder)
  return finder and finder.valid and finder or nil
end

-- Rarities and tiers --------------------------------------------------------------------------------

loot.rarity = rarities.define

---@class rpg.loot.Tier: rpg.AffixOptions
---@field name? string Default: the family's name and the tier's number, as in "of the Bear 2".

---@class rpg.loot.TiersOptions: rpg.AffixOptions
---@field tiers rpg.loot.Tier[] What differs from tier to tier: mostly `level`, `weight` and `params`.

---Defines a family of affixes, of which an item rolls one at most.
---@param name string
---@param options rpg.loot.TiersOptions
---@return string[] names
function loot.tiers(name, options)
  check.value(name, "string", "name")
  local own, shared = check.split(options, { tiers = "list" })
  local names, affixes = {}, {}
  for number, tier in ipairs(own.tiers) do
    check.value(tier, "table", "each tier")
    local naming, affix = check.split(tier, { name = "string?" })
    for key, value in pairs(shared) do
      if affix[key] == nil then
        affix[key] = value
      end
    end
    affix.group = affix.group or name
    names[number], affixes[number] = naming.name or ("%s %d"):format(name, number), affix
  end
  for number, affix in ipairs(affixes) do
    rpg.affix(names[number], affix)
  end
  return names
end

-- Uniques -------------------------------------------------------------------------------------------

---@class rpg.loot.UniqueOptions: rpg.AffixOptions
---@field base string
---@field affixes? string[] Ordinary affixes that it always has as well.

---Defines a unique item. Its own modifiers, params, text and hooks become an affix of its name that nothing else rolls.
---@param name string
---@param options rpg.loot.UniqueOptions
function loot.unique(name, options)
  check.value(name, "string", "name")
  local own, affix = check.split(options, { base = "string", affixes = "list?" })
  check.defined("item", own.base)
  if rpg.definition("item", name) then
    check.fail("unique '%s' cannot have the name of an item base", name)
  end
  local unique = { base = own.base, affixes = { name } }
  for index, other in ipairs(own.affixes or {}) do
    check.defined("affix", other)
    unique.affixes[index + 1] = other
  end
  affix.weight = 0
  rpg.affix(name, affix)
  uniques:define(name, unique)
end

---@param name any
---@return table? unique Nil for a base.
local function check_base_or_unique(name)
  check.value(name, "string", "item")
  local unique = uniques:find(name)
  if not unique and not rpg.definition("item", name) then
    local known, unique_names = rpg.definitions("item"), uniques:names()
    check.unknown("item", name, table.move(unique_names, 1, #unique_names, #known + 1, known))
  end
  return unique
end

-- Rolling -------------------------------------------------------------------------------------------

---@class rpg.loot.RollOptions
---@field level? number Default 1.
---@field rarity? string Default: drawn by weight.
---@field finder? rpg.Entity On whom weights are evaluated. Default: the world.

local ROLL_OPTIONS = { level = "number?", rarity = "string?", finder = "entity?" }

---Makes a unique, or an item of a base with as many affixes as its rarity has.
---@param name string
---@param options? rpg.loot.RollOptions
---@return rpg.Item
function loot.roll(name, options)
  local unique, given = check_base_or_unique(name), check.options(options, ROLL_OPTIONS)
  local rarity = given.rarity and not unique and rarities.get(given.rarity)
  if unique then
    local item = rpg.make(unique.base, { level = given.level, affixes = unique.affixes }) --[[@as rpg.Item]]
    item.rarity, item.unique = "unique", name
    return item
  end
  rarity = rarity or rarities.draw(if_present(given.finder))
  local count = weighted.roll_count(rarity.affixes or 0)
  local item = rpg.roll(name, rarities.roll_options(rarity, given.level, count)) --[[@as rpg.Item]]
  item.rarity = rarity.name
  return item
end

---The chance of each affix on what `roll` makes, by name.
---@param name string
---@param options? rpg.loot.RollOptions
---@return table<string, number>
function loot.affix_odds(name, options)
  local unique, given, odds = check_base_or_unique(name), check.options(options, ROLL_OPTIONS), {}
  for _, affix in ipairs(unique and unique.affixes or {}) do
    odds[affix] = 1.0
  end
  for _, drawn in ipairs(unique and {} or rarities.odds(given.rarity, if_present(given.finder))) do
    local roll = rarities.roll_options(drawn.rarity, given.level, 0)
    rarities.add_odds(odds, drawn.chance, name, roll, weighted.count_ends(drawn.rarity.affixes or 0))
  end
  return odds
end

-- Crafting ------------------------------------------------------------------------------------------

loot.add_affix = crafting.add_affix
loot.add_affix_odds = crafting.add_affix_odds
loot.remove_affix = crafting.remove_affix
loot.reroll = crafting.reroll
loot.reroll_odds = crafting.reroll_odds
loot.reroll_params = crafting.reroll_params

-- Sets ----------------------------------------------------------------------------------------------

---@param entity rpg.Entity
---@param set table
---@return integer
local function count_pieces(entity, set)
  local worn, count = {}, 0
  for _, item in pairs(entity:equipment()) do
    local piece, its_set = set_pieces.piece_of(item)
    if piece and its_set == set and not worn[piece] then
      worn[piece], count = true, count + 1
    end
  end
  return count
end

---@class rpg.loot.SetOptions: rpg.Wording
---@field pieces string[] Bases or uniques. Each belongs to one set at most.
---@field bonuses table<integer, rpg.TraitOptions> By the number of different pieces that each needs.

---Defines a set. Each bonus is a trait, named as in "Wolf (2)".
---@param name string
---@param options rpg.loot.SetOptions
function loot.set(name, options)
  check.value(name, "string", "name")
  local given = check.options(options, { pieces = "list", bonuses = "table", label = "string?", text = "string?" })
  local set = { bonuses = {}, label = given.label, text = given.text }
  for _, piece in ipairs(given.pieces) do
    check_base_or_unique(piece)
  end
  for pieces in pairs(given.bonuses) do
    if math.type(pieces) ~= "integer" or pieces < 1 or pieces > #given.pieces then
      check.fail("set '%s' has %d pieces, so it cannot have a bonus for %s", name, #given.pieces, tostring(pieces))
    end
  end
  for index, pieces in ipairs(check.keys(given.bonuses)) do
    set.bonuses[index] = { pieces = pieces, trait = ("%s (%d)"):format(name, pieces) }
    local trait = { pieces = given.pieces, pieces_needed = pieces } -- A unique has an affix of its name.
    check.value(given.bonuses[pieces], "table", "bonus")
    for key, value in pairs(given.bonuses[pieces]) do
      trait[key] = value
    end
    rpg.trait(set.bonuses[index].trait, trait)
  end
  sets:define(name, set)
  for _, piece in ipairs(given.pieces) do
    set_pieces.registry:define(piece, set)
  end
end

---How many different pieces of a set an entity wears.
---@param entity rpg.Entity
---@param name string
---@return integer? count
---@return "gone"? reason
function loot.pieces(entity, name)
  check.value(entity, "entity", "entity")
  local set = sets:get(name)
  if not entity.valid then
    return nil, "gone"
  end
  return count_pieces(entity, set)
end

-- Drop tables ---------------------------------------------------------------------------------------

---With neither `item` nor `table` it stands for no drop.
---@class rpg.loot.Entry
---@field item? string A base or a unique.
---@field table? string Another drop table, defined earlier.
---@field weight? rpg.Formula On the finder. Default 100.
---@field chance? rpg.Formula In place of `weight`: it stays out of the draws, and drops besides with this chance.
---@field count? integer|integer[] Default 1.
---@field rarity? string Default: drawn by weight.
---@field level? number The lowest level at which it drops.
---@field max_level? number

local ENTRY_OPTIONS = {
  item = "string?",
  table = "string?",
  weight = "formula?",
  chance = "formula?",
  count = "counts?",
  rarity = "string?",
  level = "number?",
  max_level = "number?",
}

---@param options rpg.loot.Entry
---@return rpg.loot.Entry
local function read_entry(options)
  local entry = check.options(options, ENTRY_OPTIONS)
  if entry.item and entry.table then
    check.fail("an entry has 'item' or 'table', not both")
  elseif entry.weight and entry.chance then
    check.fail("an entry has 'weight' or 'chance', not both")
  elseif entry.item then
    check_base_or_unique(entry.item)
  elseif entry.table then
    drop_tables:get(entry.table)
  end
  if entry.rarity then
    rarities.get(entry.rarity)
  end
  return entry
end

---@class rpg.loot.TableOptions: rpg.Wording
---@field entries rpg.loot.Entry[]
---@field draws? integer|integer[] How many times an entry is drawn by weight. Default 1.
---@field replacement? boolean False: no entry is drawn twice in one roll of the table. Default true.

---Defines a drop table.
---@param name string
---@param options rpg.loot.TableOptions
function loot.table(name, options)
  check.value(name, "string", "name")
  local given, entries = check.options(options,
    { entries = "list", draws = "counts?", replacement = "boolean?", label = "string?", text = "string?" }), {}
  for index, entry in ipairs(given.entries) do
    entries[index] = read_entry(entry)
  end
  drop_tables:define(name, { entries = entries, draws = given.draws or 1, replacement = given.replacement,
    label = given.label, text = given.text })
end

---@param name string
---@param level? number
---@return rpg.loot.TableOptions drop_table
---@return rpg.loot.Entry[] entries Those that take part at the level.
local function open_table(name, level)
  local drop_table, entries = drop_tables:get(name), {}
  level = level or 1
  for _, entry in ipairs(drop_table.entries) do
    if level >= (entry.level or level) and level <= (entry.max_level or level) then
      entries[#entries + 1] = entry
    end
  end
  return drop_table, entries
end

---@param name string
---@param options rpg.loot.RollOptions
---@return rpg.loot.Entry[]
local function choose_entries(name, options)
  local drop_table, entries = open_table(name, options.level)
  local chosen, by_weight = {}, {}
  for _, entry in ipairs(entries) do
    if not entry.chance then
      by_weight[#by_weight + 1] = entry
    elseif rpg.random() < (options.finder or rpg.world):eval(entry.chance) then
      chosen[#chosen + 1] = entry
    end
  end
  for _ = 1, weighted.roll_count(drop_table.draws or 1) do
    local entry, index = weighted.draw(by_weight, options.finder)
    chosen[#chosen + 1] = entry
    if drop_table.replacement == false then
      if not index then
        break
      end
      table.remove(by_weight, index)
    end
  end
  return chosen
end

---@param items rpg.Item[]
---@param name string
---@param options rpg.loot.RollOptions
local function drop_into(items, name, options)
  for _, entry in ipairs(choose_entries(name, options)) do
    local inner = { level = options.level, finder = options.finder, rarity = entry.rarity or options.rarity }
    for _ = 1, weighted.roll_count(entry.count or 1) do
      if entry.table then
        drop_into(items, entry.table, inner)
      elseif entry.item then
        items[#items + 1] = loot.roll(entry.item, inner)
      end
    end
  end
end

---@param options? rpg.loot.RollOptions
---@return rpg.loot.RollOptions
local function read_drop_options(options)
  local given = check.options(options, ROLL_OPTIONS)
  if given.rarity then
    rarities.get(given.rarity)
  end
  given.finder = if_present(given.finder)
  return given
end

---Rolls a drop table. The list may be empty.
---@param name string
---@param options? rpg.loot.RollOptions An entry's own rarity comes before the one given here.
---@return rpg.Item[]
function loot.drop(name, options)
  local items = {}
  drop_into(items, name, read_drop_options(options))
  return items
end

---The odds of each base and unique that `drop` can give, by name.
---@param name string
---@param options? rpg.loot.RollOptions
---@return table<string, rpg.loot.DropOdds>
function loot.drop_odds(name, options)
  local given = read_drop_options(options)
  local function open(inner)
    return open_table(inner, given.level)
  end
  local function is_unique(item)
    return uniques:find(item) ~= nil
  end
  return drop_odds(name, given, open, is_unique)
end

return loot
