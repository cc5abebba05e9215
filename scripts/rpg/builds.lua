-- Comparing builds: which change is best, what each stat is worth, and what to wear.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local set_pieces = require "rpg.internal.set_pieces"

---@class rpg.builds
local builds = {}

---What is to be as high as possible: a formula on the entity, or a function that reads it.
---@alias rpg.builds.Score string|fun(e: rpg.Entity): number

---@param entity rpg.Entity
---@param score rpg.builds.Score
---@return fun(changes: rpg.Change|rpg.Change[]): number
local function scorer(entity, score)
  check.value(entity, "entity", "entity")
  if type(score) ~= "function" and type(score) ~= "string" then
    check.fail("'score' must be a formula or a function, not %s", tostring(score))
  end
  local read = type(score) == "function" and score or function(it)
    return it:eval(score)
  end
  return function(changes)
    local result = entity:what_if(changes, read)
    if type(result) ~= "number" or result ~= result then
      check.fail("'score' must give a number, not %s", tostring(result))
    end
    return result
  end
end

-- Ranking -------------------------------------------------------------------------------------------

---@class rpg.builds.Ranked
---@field change rpg.Change|rpg.Change[]
---@field index integer Its place in the list that was given.
---@field score number
---@field gain number Over the score as things are.

---Tries each change by itself.
---@param entity rpg.Entity
---@param changes (rpg.Change|rpg.Change[])[]
---@param score rpg.builds.Score
---@return rpg.builds.Ranked[]? ranked Best first. Equals keep their order.
---@return "gone"? reason
function builds.rank(entity, changes, score)
  local score_with = scorer(entity, score)
  check.value(changes, "list", "changes")
  if not entity.valid then
    return nil, "gone"
  end
  local now, ranked = score_with({}), {}
  for index, change in ipairs(changes) do
    local result = score_with(change)
    ranked[index] = { change = change, index = index, score = result, gain = result - now }
  end
  table.sort(ranked, function(a, b)
    return a.score > b.score or a.score == b.score and a.index < b.index
  end)
  return ranked
end

---@class rpg.builds.WeightsOptions
---@field stats? string[]|table<string, number> Default: all. By name, the size of a point of each; default 1.
---@field op? rpg.Operation Default `"add"`.

---What one more point of each stat adds to the score.
---@param entity rpg.Entity
---@param score rpg.builds.Score
---@param options? rpg.builds.WeightsOptions
---@return table<string, number>? weights
---@return "gone"? reason
function builds.weights(entity, score, options)
  local score_with, given = scorer(entity, score), check.options(options, { stats = "table?", op = "string?" })
  if not entity.valid then
    return nil, "gone"
  end
  local now, weights = score_with({}), {}
  for key, value in pairs(given.stats or rpg.definitions("stat")) do
    local is_listed = type(key) == "number"
    local stat, point = is_listed and value or key, is_listed and 1 or value
    ---@cast stat string
    check.value(point, "number", tostring(stat))
    weights[stat] = score_with({ modify = { stat, [given.op or "add"] = point } }) - now
  end
  return weights
end

-- Choosing gear -------------------------------------------------------------------------------------

---One thing to do with a slot. With neither field, it stays as it is.
---@class rpg.builds.Choice
---@field change? rpg.Change
---@field item? rpg.Item|string What the slot then holds.
---@field index? integer The item's place in the bag.

---@class rpg.builds.Slot
---@field name string
---@field choices rpg.builds.Choice[] The first leaves it as it is.

---@param entity rpg.Entity
---@param bag (rpg.Item|string)[]
---@param places table<string, string[]>
---@return rpg.builds.Slot[] slots In order of their names.
local function list_slots(entity, bag, places)
  local choices = {}
  ---@param slot string
  ---@return rpg.builds.Choice[]
  local function choices_for(slot)
    local worn = entity:item(slot)
    choices[slot] = choices[slot] or { { item = worn }, worn and { change = { unequip = slot } } }
    return choices[slot]
  end
  local times_worn = {}
  for slot, item in pairs(entity:equipment()) do
    choices_for(slot)
    times_worn[item] = (times_worn[item] or 0) + 1
  end
  for index, item in ipairs(bag) do
    local base = type(item) == "table" and item.base or item
    local own = check.defined("item", base).slot
    check.value(places[own], "list?", "slots." .. tostring(own))
    times_worn[item] = (times_worn[item] or 0) - 1 -- A bag may list what is worn too, which is no second copy.
    for _, slot in ipairs(times_worn[item] < 0 and (places[own] or { own }) or {}) do
      table.insert(choices_for(slot), { change = { equip = item, slot = slot }, item = item, index = index })
    end
  end
  local slots = {}
  for index, name in ipairs(check.keys(choices)) do
    slots[index] = { name = name, choices = choices[name] }
  end
  return slots
end

---An outfit is a list with a choice for each slot.
---@param outfit rpg.builds.Choice[]
---@return rpg.Change[]? changes Nil if it wears one item twice.
local function changes_of(outfit)
  local changes, is_used = {}, {}
  for _, choice in ipairs(outfit) do
    if choice.index then
      if is_used[choice.index] then
        return nil
      end
      is_used[choice.index] = true
    end
    changes[#changes + 1] = choice.change
  end
  return changes
end

---@alias rpg.builds.Rate fun(outfit: rpg.builds.Choice[]): number

---Rates every outfit that begins as `outfit` does, up to the slot `at`.
---@param slots rpg.builds.Slot[]
---@param rate rpg.builds.Rate
---@param outfit rpg.builds.Choice[]
---@param at integer
local function try_all(slots, rate, outfit, at)
  if at > #slots then
    rate(outfit)
    return
  end
  for _, choice in ipairs(slots[at].choices) do
    outfit[at] = choice
    try_all(slots, rate, outfit, at + 1)
  end
end

---Hill climbing: takes the best choice for one slot after another, until none improves.
---@param slots rpg.builds.Slot[]
---@param rate rpg.builds.Rate
---@param outfit rpg.builds.Choice[]
---@param is_fixed table<integer, boolean>
local function climb(slots, rate, outfit, is_fixed)
  local height, settled, at = rate(outfit), 0, 0
  while settled < #slots do
    at, settled = at % #slots + 1, settled + 1
    local best = outfit[at]
    for _, choice in ipairs(is_fixed[at] and {} or slots[at].choices) do
      outfit[at] = choice
      local score = choice ~= best and rate(outfit) or height
      if score > height then
        height, best, settled = score, choice, 1
      end
    end
    outfit[at] = best
  end
end

---A set's bonus shows only with several pieces on, which no single step reaches. So after the first climb, each set
---gets another, from its pieces: first with those left on, and then freely.
---@param slots rpg.builds.Slot[]
---@param rate rpg.builds.Rate
---@param best rpg.builds.Choice[] Which `rate` keeps up to date.
local function search(slots, rate, best)
  climb(slots, rate, table.move(best, 1, #best, 1, {}), {})
  local pieces_by_set, in_order = {}, {}
  for at, slot in ipairs(slots) do
    for _, choice in ipairs(slot.choices) do
      local piece, set = set_pieces.piece_of(choice.item)
      if set and not pieces_by_set[set] then
        pieces_by_set[set], in_order[#in_order + 1] = { slots = {}, is_placed = {} }, set
      end
      local pieces = pieces_by_set[set]
      if piece and pieces and not pieces.slots[at] and not pieces.is_placed[piece] then
        pieces.slots[at], pieces.is_placed[piece] = choice, true
      end
    end
  end
  for _, set in ipairs(in_order) do
    local outfit, pieces = {}, pieces_by_set[set].slots
    for at, slot in ipairs(slots) do
      local _, worn_set = set_pieces.piece_of(best[at].item)
      outfit[at] = pieces[at] or worn_set ~= set and best[at] or slot.choices[1]
    end
    climb(slots, rate, outfit, pieces)
    climb(slots, rate, outfit, {})
  end
end

---@class rpg.builds.GearOptions
---@field slots? table<string, string[]> Where the items of a slot may go instead: `{ ring = { "left", "right" } }`.
---@field exact_up_to? integer The most outfits for which all are tried. Default 1,000.

---@class rpg.builds.Gear
---@field changes rpg.Change[] What to equip and unequip.
---@field equipment table<string, rpg.Item|string> What it would then wear, by slot.
---@field score number
---@field gain number
---@field exact boolean Whether every outfit was tried.

---The best outfit from a bag and from what the entity wears. Of equals, it keeps what is worn.
---@param entity rpg.Entity
---@param bag (rpg.Item|string)[]
---@param score rpg.builds.Score
---@param options? rpg.builds.GearOptions
---@return rpg.builds.Gear?
---@return "gone"? reason
function builds.best_gear(entity, bag, score, options)
  local score_with, given = scorer(entity, score), check.options(options, { slots = "table?", exact_up_to = "count?" })
  check.value(bag, "list", "bag")
  if not entity.valid then
    return nil, "gone"
  end
  local slots, best, count = list_slots(entity, bag, given.slots or {}), {}, 1.0
  for at, slot in ipairs(slots) do
    best[at], count = slot.choices[1], count * #slot.choices
  end
  local now = score_with({})
  local gear = { changes = {}, equipment = {}, score = now, exact = count <= (given.exact_up_to or 1000) }
  ---@type rpg.builds.Rate
  local function rate(outfit)
    local changes = changes_of(outfit)
    local result = changes and score_with(changes) or -math.huge
    if result > gear.score then
      gear.changes, gear.score = changes, result
      table.move(outfit, 1, #outfit, 1, best)
    end
    return result
  end
  if gear.exact then
    try_all(slots, rate, {}, 1)
  else
    search(slots, rate, best)
  end
  for at, slot in ipairs(slots) do
    gear.equipment[slot.name] = best[at].item
  end
  gear.gain = gear.score - now
  return gear
end

return builds
