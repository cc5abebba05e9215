-- The stats and flags of the content, with those that come with abilities, which have no options of their own.

---@type Loader, Options
local loader, options = ...

local add, list_of = options.add, options.list_of

---@class Stat
---@field name string
---@field tags Set by which modifiers reach it
---@field formulas table<any, any> its own, among other values
---@field owner? Defined the ability or cooldown that it is named after, and with whose tags it is always read

---@class Stats
---@field all Stat[]
---@field named table<string, Stat>
---@field tagged table<string, Stat[]>
local stats = { all = {}, named = {}, tagged = {} }

---@param stat Stat
local function list(stat)
  stats.all[#stats.all + 1], stats.named[stat.name] = stat, stat
  for tag in pairs(stat.tags) do
    stats.tagged[tag] = stats.tagged[tag] or {}
    table.insert(stats.tagged[tag], stat)
  end
end

--- Follows engine/src/abilities/ability.c.
---@param owner Defined
local function list_members(owner)
  local given, prefix = owner.options, options.identifier(owner.name) .. "_"
  ---@param role string
  ---@param formulas table
  ---@param roles? string[] its tags, alone and before each of the owner's
  local function member(role, formulas, roles)
    local tags = add({}, roles)
    for _, tag in ipairs(list_of(given.tags)) do
      for _, first in ipairs(roles or {}) do
        add(tags, first .. "." .. tag)
      end
    end
    if rpg.definition(role == "ready" and "flag" or "stat", prefix .. role) then
      list({ name = prefix .. role, tags = tags, formulas = formulas, owner = owner })
    end
  end
  ---@param role string
  ---@param base any
  local function number(role, base)
    member(role, { base }, { role })
  end
  number("cooldown", given.cooldown or given.duration)
  number("max_charges", given.charges)
  member("charges", { prefix .. "max_charges" })
  if owner.kind ~= "ability" then
    return
  end
  number("cast_time", given.cast_time)
  if given.channel_time then
    number("channel_time", given.channel_time)
    number("channel_period", given.channel_period)
  end
  if given.range then
    number("range", given.range)
  end
  local needs = { "casting", prefix .. "charges", table.concat(list_of(given.blocked_by), " "),
    table.concat(list_of(given.interrupted_by), " "), given.when }
  if given.learned then
    member("learned", {})
    number("level", prefix .. "learned")
    needs[#needs + 1] = prefix .. "learned"
  end
  for resource, cost in pairs(given.cost or {}) do
    member(resource .. "_cost", { cost }, { resource .. "_cost", "cost" })
    needs[#needs + 1] = prefix .. resource .. "_cost"
  end
  for _, shared in ipairs(list_of(given.shares)) do
    needs[#needs + 1] = options.identifier(shared) .. "_charges"
  end
  member("ready", needs)
end

for _, defined in ipairs(loader.defined) do
  local given = defined.options
  if defined.kind == "stat" or defined.kind == "flag" then
    list({ name = defined.name, tags = add({}, given.tags), formulas = { given.base, given.min, given.max } })
  elseif defined.kind == "ability" or defined.kind == "cooldown" then
    list_members(defined)
  end
end
for name, kind in pairs({ cooldown_rate = "stat", casting = "flag" }) do
  if not stats.named[name] and rpg.definition(kind, name) then
    list({ name = name, tags = {}, formulas = {} })
  end
end

--- Those that a modifier names, by name or by tag.
---@param modifier table
---@return Stat[]
function stats.reached_by(modifier)
  return modifier[1] and { stats.named[modifier[1]] } or stats.tagged[modifier.tag] or {}
end

return stats
