-- The exact odds of a drop table, worked out from its entries upwards.
--
-- An *outcome* is a base or a unique, by its name; or that in one rarity, by "NAME\0RARITY". A *yield* holds the odds
-- of each outcome in some part of a roll: the chance of one at least, and the mean number.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local rarities = require "rpg.internal.rarities"
local weighted = require "rpg.internal.weighted"

---@class rpg.loot.Odds
---@field chance number Of one at least.
---@field mean number How many drop on average.

---@class rpg.loot.DropOdds: rpg.loot.Odds
---@field rarities table<string, rpg.loot.Odds> The same for each rarity in which it drops.

---@alias rpg.internal.Yield table<string, rpg.loot.Odds>

---@class rpg.internal.DropQuery
---@field finder? rpg.Entity
---@field open fun(name: string): rpg.loot.TableOptions, rpg.loot.Entry[] A table, and its entries at the level.
---@field is_unique fun(name: string): boolean
---@field steps integer
---@field yields table<string, rpg.internal.Yield> Of the tables so far, since many entries may name one.
---@field drawn_rarities? { rarity: rpg.internal.Rarity, chance: number }[]

---Low enough that a call's default budget outlasts it.
local MOST_STEPS = 100000

---@param query rpg.internal.DropQuery
---@param steps integer
local function spend(query, steps)
  query.steps = query.steps + steps
  if query.steps > MOST_STEPS then
    check.fail("these odds take too much work: at most %d steps. Ask about a smaller table, or count many drops",
      MOST_STEPS)
  end
end

-- Combining yields ----------------------------------------------------------------------------------

---Adds a part that happens with this probability: in place of what is there so far, or else independently of it.
---@param query rpg.internal.DropQuery
---@param yield rpg.internal.Yield
---@param part rpg.internal.Yield
---@param probability number
---@param is_exclusive boolean
local function add_part(query, yield, part, probability, is_exclusive)
  for outcome, odds in pairs(part) do
    spend(query, 1)
    local sum = yield[outcome] or { chance = 0, mean = 0 }
    sum.chance = sum.chance + probability * odds.chance * (is_exclusive and 1 or 1 - sum.chance)
    sum.mean = sum.mean + probability * odds.mean
    yield[outcome] = sum
  end
end

---The yield of `count` independent rounds. It is summed round by round, since the closed form loses small chances.
---@param query rpg.internal.DropQuery
---@param round rpg.internal.Yield
---@param count integer|integer[]
---@return rpg.internal.Yield
local function repeated(query, round, count)
  if count == 1 then
    return round
  end
  local yield, low, high = {}, weighted.count_ends(count)
  for outcome, odds in pairs(round) do
    local chance, sum, rounds = 0, 0, 0
    while rounds < high and chance < 1 do
      rounds, chance = rounds + 1, chance + odds.chance * (1 - chance)
      sum = sum + (rounds >= low and chance or 0)
      spend(query, rounds % 2)
    end
    local certain = high - math.max(rounds, low - 1)
    yield[outcome] = { chance = (sum + certain) / (high - low + 1), mean = odds.mean * (low + high) / 2 }
  end
  return yield
end

-- Without replacement -------------------------------------------------------------------------------

---The entries of one weight. They are drawn alike, so a hand only says how many of them it has.
---@class rpg.internal.EntryClass
---@field weight number
---@field parts rpg.internal.Yield[]

---The entries drawn so far, in any order.
---@class rpg.internal.Hand
---@field picks integer[] The numbers of their classes, ascending.
---@field probability number

---@param hand rpg.internal.Hand
---@return table<integer, integer> taken By class.
local function count_picks(hand)
  local taken = {}
  for _, pick in ipairs(hand.picks) do
    taken[pick] = (taken[pick] or 0) + 1
  end
  return taken
end

---The hands after one more draw.
---@param query rpg.internal.DropQuery
---@param classes rpg.internal.EntryClass[]
---@param hands rpg.internal.Hand[]
---@return rpg.internal.Hand[]
local function draw_again(query, classes, hands)
  local following, by_picks = {}, {}
  for _, hand in ipairs(hands) do
    spend(query, #classes * (2 + #hand.picks // 4))
    local taken, weights, total, place = count_picks(hand), {}, 0, 1
    for number, class in ipairs(classes) do
      weights[number] = class.weight * (#class.parts - (taken[number] or 0))
      total = total + weights[number]
    end
    for number, weight in ipairs(weights) do
      place = place + (taken[number] or 0)
      if weight > 0 then
        local picks = table.move(hand.picks, 1, #hand.picks, 1, {})
        table.insert(picks, place, number)
        local key = table.concat(picks, " ")
        local after = by_picks[key]
        if not after then
          after = { picks = picks, probability = 0 }
          by_picks[key], following[#following + 1] = after, after
        end
        after.probability = after.probability + hand.probability * weight / total
      end
    end
  end
  return following
end

---The hands with which the draws can end, apart from the one that has every entry.
---@param query rpg.internal.DropQuery
---@param classes rpg.internal.EntryClass[]
---@param size integer How many entries they have.
---@param draws integer|integer[]
---@return { taken: table<integer, integer>, probability: number }[] endings
---@return number exhausted The probability of that one.
local function list_endings(query, classes, size, draws)
  local low, high = weighted.count_ends(draws)
  local endings, hands, counts = {}, { { picks = {}, probability = 1 } }, high - low + 1
  for count = 1, low < size and math.min(high, size - 1) or 0 do
    hands = draw_again(query, classes, hands)
    for _, hand in ipairs(count >= low and hands or {}) do
      endings[#endings + 1] = { taken = count_picks(hand), probability = hand.probability / counts }
    end
  end
  return endings, math.max(0, high - math.max(low, size) + 1) / counts
end

---The chance of an outcome in any `k` of a class's entries, by `k`.
---@param query rpg.internal.DropQuery
---@param class rpg.internal.EntryClass
---@param outcome string
---@param most integer The highest `k` that is needed.
---@return number[]
local function chances_by_count(query, class, outcome, most)
  local chances = { [0] = 0 }
  spend(query, #class.parts * (1 + most // 2))
  for size, part in ipairs(class.parts) do
    local own = part[outcome] and part[outcome].chance or 0
    for k = math.min(size, most), 1, -1 do
      chances[k] = k / size * (own + (1 - own) * chances[k - 1]) + (1 - k / size) * (chances[k] or 0)
    end
  end
  return chances
end

---The chance of an outcome that several entries have, which depends on the entries that are drawn together.
---@param query rpg.internal.DropQuery
---@param classes rpg.internal.EntryClass[]
---@param endings { taken: table<integer, integer>, probability: number }[]
---@param outcome string
---@return number
local function shared_chance(query, classes, endings, outcome)
  local most, by_class, total = 0, {}, 0
  for _, count in pairs(#endings > 0 and endings[#endings].taken or {}) do
    most = most + count
  end
  for number, class in ipairs(classes) do
    by_class[number] = chances_by_count(query, class, outcome, math.min(most, #class.parts))
  end
  spend(query, #endings * (1 + math.min(most, #classes) // 4))
  for _, ending in ipairs(endings) do
    local chance = 0
    for number, count in pairs(ending.taken) do
      chance = chance + by_class[number][count] * (1 - chance)
    end
    total = total + chance * ending.probability
  end
  return total
end

---@param query rpg.internal.DropQuery
---@param parts rpg.internal.Yield[]
---@param weights number[] Each above 0.
---@param draws integer|integer[]
---@return rpg.internal.Yield
local function without_replacement(query, parts, weights, draws)
  local classes, by_weight, of_all, sources = {}, {}, {}, {}
  for index, part in ipairs(parts) do
    if not by_weight[weights[index]] then
      classes[#classes + 1] = { weight = weights[index], parts = {} }
      by_weight[weights[index]] = classes[#classes]
    end
    table.insert(by_weight[weights[index]].parts, part)
    add_part(query, of_all, part, 1, false)
    for outcome in pairs(part) do
      sources[outcome] = (sources[outcome] or 0) + 1
    end
  end
  local endings, exhausted = list_endings(query, classes, #parts, draws)
  local yield, mean_taken = {}, {}
  for _, ending in ipairs(endings) do
    for number, count in pairs(ending.taken) do
      mean_taken[number] = (mean_taken[number] or 0) + count * ending.probability
    end
  end
  for number, class in ipairs(classes) do
    for _, part in ipairs(class.parts) do
      add_part(query, yield, part, exhausted + (mean_taken[number] or 0) / #class.parts, true)
    end
  end
  for outcome, odds in pairs(yield) do
    if sources[outcome] > 1 then
      odds.chance = shared_chance(query, classes, endings, outcome) + exhausted * of_all[outcome].chance
    end
  end
  return yield
end

-- Tables --------------------------------------------------------------------------------------------

---@param query rpg.internal.DropQuery
---@param name string
---@param rarity? string
---@return rpg.internal.Yield
local function yield_of_item(query, name, rarity)
  local yield = { [name] = { chance = 1, mean = 1 } }
  rarity = query.is_unique(name) and "unique" or rarity
  if rarity then
    yield[name .. "\0" .. rarity] = yield[name]
    return yield
  end
  query.drawn_rarities = query.drawn_rarities or rarities.odds(nil, query.finder)
  for _, drawn in ipairs(query.drawn_rarities) do
    if drawn.rarity.name then
      yield[name .. "\0" .. drawn.rarity.name] = { chance = drawn.chance, mean = drawn.chance }
    end
  end
  return yield
end

local yield_of_table

---@param query rpg.internal.DropQuery
---@param entry rpg.loot.Entry
---@param rarity? string
---@return rpg.internal.Yield
local function yield_of_entry(query, entry, rarity)
  spend(query, 2)
  rarity = entry.rarity or rarity
  local once = entry.table and yield_of_table(query, entry.table, rarity)
    or entry.item and yield_of_item(query, entry.item, rarity)
  return repeated(query, once or {}, entry.count or 1)
end

---@param query rpg.internal.DropQuery
---@param drop_table rpg.loot.TableOptions
---@param entries rpg.loot.Entry[] Those that are drawn by weight.
---@param rarity? string
---@return rpg.internal.Yield
local function yield_of_draws(query, drop_table, entries, rarity)
  local all_weights, total = weighted.weigh(entries, query.finder)
  local parts, weights, one_draw = {}, {}, {}
  for index, weight in ipairs(all_weights) do
    if weight > 0 then
      parts[#parts + 1], weights[#weights + 1] = yield_of_entry(query, entries[index], rarity), weight
    end
  end
  if drop_table.replacement == false then
    return without_replacement(query, parts, weights, drop_table.draws or 1)
  end
  for index, part in ipairs(parts) do
    add_part(query, one_draw, part, weights[index] / total, true)
  end
  return repeated(query, one_draw, drop_table.draws or 1)
end

---@param query rpg.internal.DropQuery
---@param name string
---@param rarity? string
---@return rpg.internal.Yield
function yield_of_table(query, name, rarity)
  local drop_table, entries = query.open(name)
  local key = name .. "\0" .. (rarity or "")
  if not query.yields[key] then
    local yield, by_weight = {}, {}
    for _, entry in ipairs(entries) do
      if entry.chance then
        local chance = math.max(0, math.min(1, (query.finder or rpg.world):eval(entry.chance)))
        add_part(query, yield, yield_of_entry(query, entry, rarity), chance, false)
      else
        by_weight[#by_weight + 1] = entry
      end
    end
    add_part(query, yield, yield_of_draws(query, drop_table, by_weight, rarity), 1, false)
    query.yields[key] = yield
  end
  return query.yields[key]
end

---@param name string
---@param options rpg.loot.RollOptions
---@param open fun(name: string): rpg.loot.TableOptions, rpg.loot.Entry[]
---@param is_unique fun(name: string): boolean
---@return table<string, rpg.loot.DropOdds>
return function(name, options, open, is_unique)
  local query = { finder = options.finder, open = open, is_unique = is_unique, steps = 0, yields = {} }
  local drops = {}
  for outcome, odds in pairs(yield_of_table(query, name, options.rarity)) do
    if odds.chance > 0 then
      local item, rarity = outcome:match("^([^\0]*)\0?(.*)$")
      drops[item] = drops[item] or { rarities = {} }
      local shown = rarity == "" and drops[item] or {}
      shown.chance, shown.mean = math.min(1, odds.chance), odds.mean
      drops[item].rarities[rarity] = rarity ~= "" and shown or nil
    end
  end
  return drops
end
