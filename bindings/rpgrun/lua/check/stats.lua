-- The stats and flags of the content, with those that come with abilities.

---@type Loader, Options
local loader, options = ...

--- What follows an ability's or a cooldown's name in the names of its stats and flags, other than costs.
local ROLES = { "cooldown", "max_charges", "charges", "cast_time", "channel_time", "channel_period", "range", "learned",
  "level", "ready" }

---@class Stat
---@field name string
---@field tags Set by which modifiers reach it
---@field formulas table<integer, any> its own
---@field owner? Defined the ability or cooldown that it is named after, and with whose tags it is always read

---@class Stats
---@field all Stat[]
---@field named table<string, Stat>
---@field tagged table<string, Stat[]>
local stats = { all = {}, named = {}, tagged = {} }

--- Does nothing unless it is a stat or a flag, and is not listed yet.
---@param name string
---@param owner? Defined
local function list(name, owner)
  local given = not stats.named[name] and (rpg.definition("stat", name) or rpg.definition("flag", name))
  if not given then
    return
  end
  local stat = { name = name, tags = options.add({}, given.tags), formulas = { given.base, given.min, given.max },
    owner = owner }
  stats.all[#stats.all + 1], stats.named[name] = stat, stat
  for tag in pairs(stat.tags) do
    stats.tagged[tag] = stats.tagged[tag] or {}
    table.insert(stats.tagged[tag], stat)
  end
end

-- The content's own go first, since one may be named as an ability's would be.
for _, defined in ipairs(loader.defined) do
  if defined.kind == "stat" or defined.kind == "flag" then
    list(defined.name)
  end
end
for _, owner in ipairs(loader.defined) do
  if owner.kind == "ability" or owner.kind == "cooldown" then
    local prefix = options.identifier(owner.name) .. "_"
    for _, role in ipairs(ROLES) do
      list(prefix .. role, owner)
    end
    for resource in pairs(owner.options.cost or {}) do
      list(prefix .. resource .. "_cost", owner)
    end
  end
end
list("cooldown_rate")
list("casting")

--- Those that a modifier names, by name or by tag.
---@param modifier table
---@return Stat[]
function stats.reached_by(modifier)
  return modifier[1] and { stats.named[modifier[1]] } or stats.tagged[modifier.tag] or {}
end

return stats
