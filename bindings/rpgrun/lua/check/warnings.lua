-- What is legal, but unlikely to be meant.

---@type CheckHost, Loader, Sources
local host, loader, sources = ...

---@alias Set table<string, boolean>

--- Tags as options give them: one, a list or a set.
---@param tags any
---@return string[]
local function list_of(tags)
  local list = {}
  for key, value in pairs(type(tags) == "table" and tags or { tags }) do
    list[#list + 1] = type(key) == "string" and value and key or type(value) == "string" and value or nil
  end
  return list
end

--- Adds each name, with the parents of those that have dots.
---@param set Set
---@param names any
---@return Set
local function add(set, names)
  for _, name in ipairs(list_of(names)) do
    for after in (name .. "."):gmatch("()%.") do
      set[name:sub(1, after - 1)] = true
    end
  end
  return set
end

--- Visits every value in a definition's options, however deep.
---@param options table
---@param visit fun(key: any, value: any, holder: table)
---@param seen? table<table, boolean>
local function walk(options, visit, seen)
  seen = seen or {}
  seen[options] = true
  for key, value in pairs(options) do
    visit(key, value, options)
    if type(value) == "table" and not seen[value] then
      walk(value, visit, seen)
    end
  end
end

---@param defined Defined
---@return table
local function options_of(defined)
  return rpg.definition(defined.kind --[[@as rpg.DefinitionKind]], defined.name) or {}
end

-- Names that nothing gives -------------------------------------------------------------------------------

---@class Namespace
---@field names Set
---@field complaint string
---@field is_open? boolean it may have names that cannot be seen here, so only near misses count

--- The tags that `rpg.combat` puts on hits, beside those of `against`.
local COMBAT_TAGS = { "attack", "critical", "thorns", "leech" }

--- The standard library keeps each definition of its own kinds in a trait, "KIND: NAME".
---@param kind string
---@return Set
local function library_names(kind)
  local names = add({}, sources.given[kind])
  for _, trait in ipairs(rpg.definitions("trait")) do
    add(names, trait:match("^" .. kind .. ": (.*)$"))
  end
  return names
end

---@return table<Sought, Namespace>
local function gather_namespaces()
  local given, is_computed = sources.given, sources.is_computed
  local tags_of = { buff = {}, trait = {}, stat = {}, archetype = {} }
  local others = add(add({ periodic = true }, given.tag), rpg.definitions("damage_type"))
  for _, defined in ipairs(loader.defined) do
    walk(options_of(defined), function(key, value)
      add(others, key == "tags" and value or nil)
    end)
    add(tags_of[defined.kind] or {}, options_of(defined).tags)
  end
  for _, entity in ipairs(rpg.entities()) do
    add(others, entity.tags)
  end
  add(others, given.module["rpg.combat"] and COMBAT_TAGS)
  for tag in pairs(given.against) do
    add(others, "vs." .. tag)
  end
  local items = add(add({}, rpg.definitions("item")), given.item)
  local buffs = add(add({}, rpg.definitions("buff")), given.buff)
  local traits = add(add({}, rpg.definitions("trait")), given.trait)
  return {
    buff = { names = buffs, complaint = "buff '%s' is never defined" },
    trait = { names = traits, complaint = "trait '%s' is never defined" },
    event = { names = add(add({}, rpg.definitions("event")), given.event), complaint = "event '%s' is never declared" },
    item = { names = items, complaint = "item '%s' is never defined" },
    ["item or unique"] = { names = add(library_names("unique"), items), complaint = "item '%s' is never defined" },
    ability = { names = library_names("ability"), complaint = "ability '%s' is never defined" },
    proc = { names = library_names("proc"), complaint = "proc '%s' is never defined" },
    set = { names = library_names("set"), complaint = "set '%s' is never defined" },
    ["drop table"] = { names = library_names("drop table"), complaint = "drop table '%s' is never defined" },
    effect = { names = add(add(add(add({}, buffs), traits), tags_of.buff), tags_of.trait),
      complaint = "no buff or trait has the name or tag '%s'" },
    ["effect tag"] = { names = tags_of.buff, complaint = "no buff has the tag '%s'" },
    ["stat tag"] = { names = tags_of.stat, complaint = "no stat has the tag '%s'" },
    ["hit tag"] = { names = others, complaint = "nothing is given the tag '%s'", is_open = true },
    -- Content that spawns nothing leaves its entities to the game.
    ["entity tag"] = { names = others, complaint = "no entity is given the tag '%s'",
      is_open = is_computed.tag or #rpg.entities() == 0 },
  }
end

--- What the values under these keys name.
local NAMED_BY = { buff = "buff", buffs = "buff", immune = "effect tag", each = "entity tag", tag = "stat tag",
  only = "hit tag" }

---@return Mention[]
local function gather_mentions()
  local mentions, in_text = table.move(sources.mentions, 1, #sources.mentions, 1, {}), {}
  for _, mention in ipairs(mentions) do
    in_text[mention.sought .. mention.name] = true
  end
  for _, defined in ipairs(loader.defined) do
    ---@param sought Sought
    ---@param name string
    local function mention(sought, name)
      mentions[#mentions + 1] = name ~= "-" and { sought = sought, name = name, place = defined.place } or nil
    end
    walk(defined.by_library and {} or options_of(defined), function(key, value)
      if NAMED_BY[key] then
        for _, name in ipairs(list_of(value)) do
          mention(NAMED_BY[key], name)
        end
      elseif type(value) == "string" then
        sources.scan_formula(value, function(sought, name)
          if not in_text[sought .. name] then
            mention(sought, name)
          end
        end)
        for tag in value:gmatch("ev%.tags%.([%w_.]+)") do
          mention("hit tag", tag)
        end
      end
    end)
  end
  return mentions
end

local function warn_of_missing_names()
  local namespaces = gather_namespaces()
  for _, mention in ipairs(gather_mentions()) do
    local namespace = namespaces[mention.sought]
    local is_an_error = (loader.errors_at[mention.place] or ""):find("'" .. mention.name .. "'", 1, true)
    if not namespace.names[mention.name] and not is_an_error then
      local meant = host.nearest(mention.name, list_of(namespace.names))
      if meant or not (namespace.is_open or loader.is_incomplete) then
        local hint = meant and (" (did you mean '%s'?)"):format(meant) or ""
        host.note("warning", mention.place, namespace.complaint:format(mention.name) .. hint)
      end
    end
  end
end

-- Definitions that come to nothing -----------------------------------------------------------------------

---@type table<string, fun(name: string, options: table): string?> by kind: what is amiss, if anything
local flaws = {}

function flaws.event(name)
  if not (sources.given.raised[name] or sources.is_computed.raised or loader.is_incomplete) then
    return "is never raised by any script"
  end
end

---@param callback function
---@return boolean
local function reads_stacks(callback)
  local path, first, last = host.span(callback)
  local lines = sources.lines_with_stacks[path]
  for line = first, lines and last or 0 do
    if lines[line] then
      return true
    end
  end
  return not lines
end

function flaws.buff(name, options)
  local stacks = options.max_stacks and options.max_stacks ~= 1 and options.instances ~= "many"
  local is_read = options.expire == "one" or sources.given.counted[name] or sources.is_computed.counted
  if not stacks or is_read then
    return nil
  end
  walk(options, function(_, value)
    is_read = is_read or type(value) == "string" and value:find("%f[%w_]stacks%f[^%w_]") ~= nil
      or type(value) == "function" and reads_stacks(value)
  end)
  return not is_read and "has max_stacks, but never reads `stacks`: nothing scales with them by itself" or nil
end

local bases ---@type { tags: Set, prefix: boolean, suffix: boolean }[]?

---@param weight number|table
---@param tags Set
---@return boolean
local function weighs(weight, tags)
  for _, entry in ipairs(type(weight) == "table" and weight or {}) do
    if tags[entry[1]] then
      return entry[2] > 0
    end
  end
  return type(weight) ~= "table"
end

function flaws.affix(_, options)
  if bases and #bases == 0 then
    return nil -- one warning stands for all
  elseif not bases then
    bases = {}
    for i, name in ipairs(rpg.definitions("item")) do
      local item = rpg.definition("item", name) or {}
      bases[i] = { tags = add({}, item.tags), prefix = item.max_prefixes ~= 0, suffix = item.max_suffixes ~= 0 }
    end
  end
  -- A plain weight of 0 says that it is only for items that are made by hand.
  if options.weight == 0 or loader.is_incomplete then
    return nil
  end
  for _, base in ipairs(bases) do
    if base[options.kind or "prefix"] and weighs(options.weight or 1, base.tags) then
      return nil
    end
  end
  return #bases == 0 and "cannot roll, nor can any other: no item is defined"
    or "cannot roll on any item: none has both room for it and a tag that gives it weight"
end

warn_of_missing_names()
for _, defined in ipairs(loader.defined) do
  local find_flaw = not defined.is_built_in and flaws[defined.kind]
  local flaw = find_flaw and find_flaw(defined.name, options_of(defined))
  if flaw then
    host.note("warning", defined.place, ("%s '%s' %s"):format(defined.kind, defined.name, flaw))
  end
end
