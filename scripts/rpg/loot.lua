-- Rarities, affix tiers, unique items, sets, drop tables and rerolling.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local new_registry = require "rpg.internal.registry"

---@class rpg.loot
local loot = {}

local rarities = new_registry("rarity")
local uniques = new_registry("unique")
local sets = new_registry("set")
local set_pieces = new_registry("set piece")
local drop_tables = new_registry("drop table")

---The fields that this module adds, which an item keeps when it is worn.
---@class rpg.Item
---@field rarity? string `"unique"` for a unique.
---@field unique? string Its name, if it is one.

---Draws one of the choices by its `weight`, a formula on the finder. Nil if none has any.
---@param choices table[]
---@param finder? rpg.Entity
---@return table?
local function draw(choices, finder)
  local weights, total = {}, 0
  for index, choice in ipairs(choices) do
    weights[index] = math.max(0, (finder or rpg.world):eval(choice.weight or 100))
    total = total + weights[index]
  end
  local point, drawn = rpg.random() * total, nil
  for index, weight in ipairs(weights) do
    if weight > 0 and point >= 0 then
      drawn, point = choices[index], point - weight
    end
  end
  return drawn
end

---@param count number|number[]
---@return integer
local function roll_count(count)
  return math.floor(common.between(common.ends(count)))
end

---@param finder? rpg.Entity
---@return rpg.Entity? finder Nil if it is gone: a drop does not fail for that.
local function if_present(finder)
  return finder and finder.valid and finder or nil
end

-- Rarities and tiers --------------------------------------------------------------------------------

---@class rpg.loot.RarityOptions: rpg.Wording
---@field affixes? integer|integer[] A count or `{ low, high }`. Default 0.
---@field weight? rpg.Formula On the finder, such as `"20 * (1 + magic_find)"`. Default 100.

---@param name string
---@param options? rpg.loot.RarityOptions
function loot.rarity(name, options)
  check.value(name, "string", "name")
  local rarity = check.options(options,
    { affixes = "counts?", weight = "formula?", label = "string?", text = "string?" })
  rarity.name = name
  rarities:define(name, rarity)
end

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

---@param finder? rpg.Entity
---@return table? rarity
local function draw_rarity(finder)
  local all = {}
  for index, name in ipairs(rarities:names()) do
    all[index] = rarities:get(name)
  end
  return draw(all, finder)
end

---Makes a unique, or an item of a base with as many affixes as its rarity has.
---@param name string
---@param options? rpg.loot.RollOptions
---@return rpg.Item
function loot.roll(name, options)
  local unique, given = check_base_or_unique(name), check.options(options, ROLL_OPTIONS)
  local rarity = given.rarity and not unique and rarities:get(given.rarity)
  if unique then
    local item = rpg.make(unique.base, { level = given.level, affixes = unique.affixes }) --[[@as rpg.Item]]
    item.rarity, item.unique = "unique", name
    return item
  end
  rarity = rarity or draw_rarity(if_present(given.finder)) or {}
  local count = roll_count(rarity.affixes or 0)
  local item = rpg.roll(name, { level = given.level, affixes = count }) --[[@as rpg.Item]]
  item.rarity = rarity.name
  return item
end

---A copy of an item, with whatever fields the game has added, but for its affixes.
---@param item rpg.Item
---@param affixes rpg.ItemAffix[]
---@return rpg.Item
local function with_affixes(item, affixes)
  local copy = {}
  for key, value in pairs(item) do
    copy[key] = value
  end
  copy.affixes = affixes
  return copy
end

---A copy of an item with new affixes: as many as its rarity has, or as it had if it has no rarity.
---@param item rpg.Item
---@param options? { rarity?: string } Changes the rarity too.
---@return rpg.Item?
---@return "unique"? reason
function loot.reroll(item, options)
  check.value(item, "table", "item")
  local rarity = check.options(options, { rarity = "string?" }).rarity or item.rarity
  if item.unique then
    return nil, "unique"
  end
  local count = rarity and roll_count(rarities:get(rarity).affixes or 0) or #(item.affixes or {})
  local copy = with_affixes(item, rpg.roll(item.base, { level = item.level, affixes = count }).affixes)
  copy.rarity = rarity
  return copy
end

---A copy of an item with the same affixes, and their params rolled anew.
---@param item rpg.Item
---@return rpg.Item
function loot.reroll_params(item)
  check.value(item, "table", "item")
  local names = {}
  for index, affix in ipairs(item.affixes or {}) do
    names[index] = affix.name or affix
  end
  return with_affixes(item, rpg.make(item.base, { level = item.level, affixes = names }).affixes)
end

-- Sets ----------------------------------------------------------------------------------------------

---@param item rpg.Item
---@return string piece The unique's name if a set lists that, else the base's.
---@return table? set
local function piece_of(item)
  local piece = item.unique and set_pieces:find(item.unique) and item.unique or item.base
  return piece, set_pieces:find(piece)
end

---@param entity rpg.Entity
---@param set table
---@return integer
local function count_pieces(entity, set)
  local worn, count = {}, 0
  for _, item in pairs(entity:equipment()) do
    local piece, its_set = piece_of(item --[[@as rpg.Item]])
    if its_set == set and not worn[piece] then
      worn[piece], count = true, count + 1
    end
  end
  return count
end

---@param self rpg.Effect
---@param ev rpg.GearEvent
local function update_bonuses(self, ev)
  local entity, set = self.owner, select(2, piece_of(ev.item --[[@as rpg.Item]]))
  for _, bonus in ipairs(set and set.bonuses or {}) do
    if not entity.valid then
      return
    elseif count_pieces(entity, set) < bonus.pieces then
      entity:revoke(bonus.trait)
    elseif not entity:has(bonus.trait) then
      entity:grant(bonus.trait)
    end
  end
end

common.provide("trait", "set bonuses", {
  each = true,
  priority = 100,
  reentrant = true,
  on_equipped = update_bonuses,
  on_unequipped = update_bonuses,
})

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
    rpg.trait(set.bonuses[index].trait, given.bonuses[pieces])
  end
  sets:define(name, set)
  for _, piece in ipairs(given.pieces) do
    set_pieces:define(piece, set)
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
    rarities:get(entry.rarity)
  end
  return entry
end

---@class rpg.loot.TableOptions: rpg.Wording
---@field entries rpg.loot.Entry[]
---@field draws? integer|integer[] How many times an entry is drawn by weight. Default 1.

---Defines a drop table.
---@param name string
---@param options rpg.loot.TableOptions
function loot.table(name, options)
  check.value(name, "string", "name")
  local given, entries = check.options(options,
    { entries = "list", draws = "counts?", label = "string?", text = "string?" }), {}
  for index, entry in ipairs(given.entries) do
    entries[index] = read_entry(entry)
  end
  drop_tables:define(name, { entries = entries, draws = given.draws or 1, label = given.label, text = given.text })
end

---@param drop_table table
---@param level number
---@param finder? rpg.Entity
---@return rpg.loot.Entry[]
local function choose_entries(drop_table, level, finder)
  local chosen, weighted = {}, {}
  for _, entry in ipairs(drop_table.entries) do
    if level >= (entry.level or level) and level <= (entry.max_level or level) then
      if not entry.chance then
        weighted[#weighted + 1] = entry
      elseif rpg.random() < (finder or rpg.world):eval(entry.chance) then
        chosen[#chosen + 1] = entry
      end
    end
  end
  for _ = 1, roll_count(drop_table.draws) do
    chosen[#chosen + 1] = draw(weighted, finder)
  end
  return chosen
end

---@param items rpg.Item[]
---@param name string
---@param options rpg.loot.RollOptions
local function drop_into(items, name, options)
  for _, entry in ipairs(choose_entries(drop_tables:get(name), options.level or 1, options.finder)) do
    local inner = { level = options.level, finder = options.finder, rarity = entry.rarity or options.rarity }
    for _ = 1, roll_count(entry.count or 1) do
      if entry.table then
        drop_into(items, entry.table, inner)
      elseif entry.item then
        items[#items + 1] = loot.roll(entry.item, inner)
      end
    end
  end
end

---Rolls a drop table. The list may be empty.
---@param name string
---@param options? rpg.loot.RollOptions An entry's own rarity comes before the one given here.
---@return rpg.Item[]
function loot.drop(name, options)
  local given, items = check.options(options, ROLL_OPTIONS), {}
  if given.rarity then
    rarities:get(given.rarity)
  end
  given.finder = if_present(given.finder)
  drop_into(items, name, given)
  return items
end

return loot
