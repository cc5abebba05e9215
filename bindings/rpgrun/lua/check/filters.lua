-- Modifiers whose filters come to nothing: `only`, `any_of`, `none_of` and `target.NAME`.

---@type CheckHost, Loader, Sources, Options, Stats, Set
local host, loader, sources, options, stats, known_tags = ...

local add, list_of = options.add, options.list_of

---@class Filter
---@field only string[]
---@field any_of string[]
---@field none_of string[]
---@field target? string the first `target.NAME` that its formulas read

local KEYS = { "only", "any_of", "none_of" }
local OF_A_HIT = { hit = true, part = true, periodic = true }

---@param modifier table
---@return Filter? filter nil if it has none
local function filter_of(modifier)
  local filter, is_empty = {}, true
  for _, key in ipairs(KEYS) do
    filter[key] = list_of(modifier[key])
    is_empty = is_empty and #filter[key] == 0
  end
  for key, value in pairs(modifier) do
    local is_formula = type(value) == "string" and key ~= "tag" and not filter[key]
    filter.target = filter.target or is_formula and value:match("%f[%w_.]target%.[%w_\128-\255]+") or nil
  end
  return (filter.target or not is_empty) and filter or nil
end

---@param list any[]
---@param holds fun(entry: any): any
---@return any? entry the first for which it holds
local function find(list, holds)
  for _, entry in ipairs(list) do
    if holds(entry) then
      return entry
    end
  end
end

---@param tags string[]
---@param conjunction string
---@return string
local function quoted(tags, conjunction)
  return "'" .. table.concat(tags, "' " .. conjunction .. " '") .. "'"
end

-- By itself ----------------------------------------------------------------------------------------------

--- Whether `none_of` has the tag, or one that it is nested in.
---@param filter Filter
---@param tag string
---@return boolean
local function excludes(filter, tag)
  local implied = add({}, tag)
  return find(filter.none_of, function(excluded) return implied[excluded] end) ~= nil
end

---@param filter Filter
---@return string?
local function contradiction_in(filter)
  local needed = find(filter.only, function(tag) return excludes(filter, tag) end)
  if needed then
    return ("`only` needs the tag '%s', which `none_of` rules out"):format(needed)
  elseif #filter.any_of > 0 and not find(filter.any_of, function(tag) return not excludes(filter, tag) end) then
    return "`none_of` rules out every tag of `any_of`"
  end
end

-- Where its stats are read -------------------------------------------------------------------------------

local situations ---@type Situations
local merged = {} ---@type table<Stat[], Situation[]> since a tag may reach thousands of stats

---@param reached Stat[]
---@return Situation[]
local function situations_of(reached)
  if merged[reached] then
    return merged[reached]
  end
  local list, is_listed = {}, {}
  merged[reached] = list
  for _, stat in ipairs(reached) do
    for situation in pairs(situations.of[stat]) do
      list[#list + 1] = not is_listed[situation] and situation or nil
      is_listed[situation] = true
    end
  end
  return list
end

---@param filter Filter
---@param situation Situation
---@return boolean
local function may_count(filter, situation)
  local function may_have(tag)
    return situations.may_have(situation, tag) and not excludes(filter, tag)
  end
  return (situation.has_target or not filter.target)
    and not find(filter.only, function(tag) return not may_have(tag) end)
    and (#filter.any_of == 0 or find(filter.any_of, may_have) ~= nil)
    and not find(filter.none_of, function(tag) return situation.tags[tag] end)
end

--- A tag that no script has at all may still be the game's, unless it is nearly one that they have.
---@param tag string
---@return string?
local function meant_by(tag)
  return not known_tags[tag] and rpg.suggest(tag, list_of(known_tags)) or nil
end

--- Why a modifier never meets a tag.
---@param tag string
---@param subject string its stat, in words
---@param reached Stat[]
---@param reads Situation[]
---@return string
local function why_never(tag, subject, reached, reads)
  local owner = #reached == 1 and reached[1].owner
  local is_in_hit = find(reads, function(read) return OF_A_HIT[read.context] end)
  local against = tag:match("^vs%.(.*)$")
  if against and not is_in_hit then
    return ("which only a hit has, and no hit reads %s"):format(subject)
  elseif not owner and not find(reads, function(read) return read.context ~= "none" or next(read.tags) end) then
    return ("and %s is never read with tags"):format(subject)
  elseif meant_by(tag) then
    return ("which nothing gives (did you mean '%s'?)"):format(meant_by(tag))
  elseif owner and not is_in_hit then
    return ("which %s '%s' lacks"):format(owner.kind, owner.name)
  elseif against then
    return ("which no hit has without rpg.against(\"%s\")"):format(against)
  elseif not known_tags[tag] then
    return "which nothing gives"
  end
  local hint = is_in_hit and situations.against["vs." .. tag] and (" (did you mean 'vs.%s'?)"):format(tag) or ""
  return ("and %s is never read with it%s"):format(subject, hint)
end

---@param filter Filter
---@param subject string
---@param reached Stat[]
---@return string? flaw
local function flaw_of(filter, subject, reached)
  local reads = situations_of(reached)
  local function is_met(tag)
    return find(reads, function(read) return situations.may_have(read, tag) end) ~= nil
  end
  local missing = find(filter.only, function(tag) return not is_met(tag) end)
  if missing then
    return ("can never count: `only` needs the tag '%s', %s"):format(missing,
      why_never(missing, subject, reached, reads))
  elseif #filter.any_of > 0 and not find(filter.any_of, is_met) then
    local first = filter.any_of[1]
    return ("can never count: `any_of` needs a tag such as '%s', %s"):format(first,
      why_never(first, subject, reached, reads))
  elseif filter.target and not find(reads, function(read) return read.has_target end) then
    return ("can never count: it reads `%s`, and %s is never read against a target"):format(filter.target, subject)
  elseif #filter.none_of > 0 and not find(filter.none_of, is_met) then
    local first = filter.none_of[1]
    return ("has a `none_of` that never applies: it looks for the tag '%s', %s"):format(first,
      why_never(first, subject, reached, reads))
  elseif find(reads, function(read) return may_count(filter, read) end) then
    return nil
  end
  local constant = find(filter.none_of, function(tag)
    return not find(reads, function(read) return not read.tags[tag] end)
  end)
  if constant then
    return ("can never count: `none_of` rules out the tag '%s', and %s is always read with it")
      :format(constant, subject)
  end
  local needs = {}
  needs[#needs + 1] = #filter.only > 0 and "with " .. quoted(filter.only, "and") or nil
  needs[#needs + 1] = #filter.any_of > 0 and "with " .. quoted(filter.any_of, "or") or nil
  needs[#needs + 1] = #filter.none_of > 0 and "without " .. quoted(filter.none_of, "or") or nil
  needs[#needs + 1] = filter.target and "against a target"
  return ("can never count: %s is never read %s at once"):format(subject, table.concat(needs, ", and "))
end

-- Each modifier ------------------------------------------------------------------------------------------

---@param modifier table
---@param place? string
local function examine(modifier, place)
  local filter, reached = filter_of(modifier), stats.reached_by(modifier)
  if not filter or #reached == 0 then
    return
  end
  local tags = {}
  for _, key in ipairs(KEYS) do
    table.move(filter[key], 1, #filter[key], #tags + 1, tags)
  end
  local name = modifier[1] and ("'%s'"):format(modifier[1]) or ("the tag '%s'"):format(modifier.tag)
  local flaw = contradiction_in(filter)
  flaw = flaw and "can never count: " .. flaw
  -- What was not defined for its mistakes might have read the stat, or given the tag.
  if not flaw and not loader.is_incomplete and not find(tags, function(tag) return loader.doubtful[tag] end) then
    situations = situations or host.own_script("check/situations")(host, loader, sources, options, stats)
    flaw = flaw_of(filter, modifier[1] and name or "a stat with " .. name, reached)
  end
  if flaw then
    host.note("warning", place, ("a modifier of %s %s"):format(name, flaw))
  end
  for _, tag in ipairs(flaw and {} or tags) do
    if meant_by(tag) then
      host.note("warning", place, ("nothing is given the tag '%s' (did you mean '%s'?)"):format(tag, meant_by(tag)))
    end
  end
end

for _, defined in ipairs(loader.defined) do
  for _, modifier in ipairs(defined.is_built_in and {} or options.modifiers_in(defined.options.modifiers)) do
    examine(modifier, defined.place)
  end
end
local is_examined = {} ---@type Set by place
for _, loose in ipairs(loader.loose_modifiers) do
  examine(loose.modifier, loose.place)
  is_examined[loose.place] = true
end
for _, written in ipairs(sources.modifiers) do
  if written.place and not is_examined[written.place] then
    examine(written.modifier, written.place)
  end
end
