-- What is legal, but unlikely to be meant.

---@type CheckHost, Loader, Sources, Options
local host, loader, sources, reading = ...

local add, list_of, walk = reading.add, reading.list_of, reading.walk
local stats = host.own_script("check/stats")(loader, reading) ---@type Stats

-- Names that nothing gives -------------------------------------------------------------------------------

---@class Namespace
---@field names table<string, any>
---@field complaint string
---@field is_open? boolean it may have names that cannot be seen here, so only near misses count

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
  local tags_of = { buff = {}, trait = {} }
  local others = add(add({ periodic = true }, given.tag), rpg.definitions("damage_type"))
  local abilities = add(add({}, rpg.definitions("ability")), given.ability)
  local cooldowns = add(add({}, abilities), given.cooldown)
  for _, defined in ipairs(loader.defined) do
    walk(defined.options, function(key, value)
      add(others, key == "tags" and value or nil)
    end)
    for _, trigger in ipairs(reading.triggers_of(defined.options)) do
      add(others, trigger.tag)
    end
    add(tags_of[defined.kind] or {}, defined.options.tags)
    add(cooldowns, defined.kind == "cooldown" and defined.name)
  end
  for _, entity in ipairs(rpg.entities()) do
    add(others, entity.tags)
  end
  add(others, given.module["rpg.combat"] and "attack")
  add(others, next(abilities) and "casting")
  add(tags_of.buff, next(abilities) and "casting")
  for _, tags in ipairs({ given.against, loader.against }) do
    for tag in pairs(tags) do
      add(others, "vs." .. tag)
    end
  end
  for _, tags in pairs(loader.tags_of_type) do
    add(others, tags)
  end
  -- Content that spawns nothing leaves its entities to the game.
  local are_entities_open = is_computed.tag or #rpg.entities() == 0
  local items = add(add({}, rpg.definitions("item")), given.item)
  local buffs = add(add({}, rpg.definitions("buff")), given.buff)
  local traits = add(add({}, rpg.definitions("trait")), given.trait)
  return {
    buff = { names = buffs, complaint = "buff '%s' is never defined" },
    trait = { names = traits, complaint = "trait '%s' is never defined" },
    event = { names = add(add({}, rpg.definitions("event")), given.event), complaint = "event '%s' is never declared" },
    item = { names = items, complaint = "item '%s' is never defined" },
    ["item or unique"] = { names = add(library_names("unique"), items), complaint = "item '%s' is never defined" },
    ability = { names = abilities, complaint = "ability '%s' is never defined" },
    cooldown = { names = cooldowns, complaint = "ability or cooldown '%s' is never defined" },
    ["damage type"] = { names = add(add({}, rpg.definitions("damage_type")), given["damage type"]),
      complaint = "damage type '%s' is never defined" },
    proc = { names = library_names("proc"), complaint = "proc '%s' is never defined" },
    set = { names = library_names("set"), complaint = "set '%s' is never defined" },
    ["drop table"] = { names = library_names("drop table"), complaint = "drop table '%s' is never defined" },
    effect = { names = add(add(add(add({}, buffs), traits), tags_of.buff), tags_of.trait),
      complaint = "no buff or trait has the name or tag '%s'" },
    ["effect tag"] = { names = tags_of.buff, complaint = "no buff has the tag '%s'" },
    ["stat tag"] = { names = stats.tagged, complaint = "no stat has the tag '%s'" },
    ["hit tag"] = { names = others, complaint = "nothing is given the tag '%s'", is_open = true },
    ["entity tag"] = { names = others, complaint = "no entity is given the tag '%s'", is_open = are_entities_open },
    ["target tag"] = { names = others, complaint = "no entity or buff is given the tag '%s'",
      is_open = are_entities_open },
  }
end

--- What the values under these keys name.
local NAMED_BY = { buff = "buff", buffs = "buff", immune = "effect tag", each = "entity tag" }

---@return Mention[]
local function gather_mentions()
  local mentions, in_text = table.move(sources.mentions, 1, #sources.mentions, 1, {}), {}
  for _, mention in ipairs(mentions) do
    in_text[mention.sought .. mention.name] = true
  end
  for _, loose in ipairs(loader.loose_modifiers) do
    local tag = loose.modifier.tag
    mentions[#mentions + 1] = tag and { sought = "stat tag", name = tag, place = loose.place }
  end
  for _, defined in ipairs(loader.defined) do
    ---@param sought Sought
    ---@param name string
    local function mention(sought, name)
      mentions[#mentions + 1] = name ~= "-" and { sought = sought, name = name, place = defined.place } or nil
    end
    local given = defined.is_built_in and {} or defined.options
    for _, modifier in ipairs(reading.modifiers_in(given.modifiers)) do
      if modifier.tag then
        mention("stat tag", modifier.tag)
      end
    end
    for _, trigger in ipairs(reading.triggers_of(given)) do
      if trigger.apply then
        mention("buff", type(trigger.apply) == "table" and trigger.apply.buff or trigger.apply)
      end
    end
    walk(defined.by_library and {} or given, function(key, value)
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

---@param namespaces table<Sought, Namespace>
local function warn_of_missing_names(namespaces)
  for _, mention in ipairs(gather_mentions()) do
    local namespace = namespaces[mention.sought]
    local is_an_error = (loader.errors_at[mention.place] or ""):find("'" .. mention.name .. "'", 1, true)
    if not namespace.names[mention.name] and not is_an_error then
      local meant = rpg.suggest(mention.name, list_of(namespace.names))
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

local raised = {} ---@type Set without a script's call
for _, defined in ipairs(loader.defined) do
  add(raised, defined.kind == "ability" and { "cast_started", "ability_used", "ability_interrupted" })
  for _, trigger in ipairs(reading.triggers_of(defined.options)) do
    add(raised, trigger.emit)
  end
end

function flaws.event(name)
  local is_raised = raised[name] or loader.doubtful[name] or sources.given.raised[name]
  if not (is_raised or sources.is_computed.raised or loader.is_incomplete) then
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
  local of_rolls = add({}, list_of(sources.given["roll tag"])) -- a roll may have these, and need not
  for _, entry in ipairs(type(weight) == "table" and weight or {}) do
    if tags[entry[1]] then
      return entry[2] > 0
    elseif entry[2] > 0 and (of_rolls[entry[1]] or sources.is_computed["roll tag"]) then
      return true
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

--- A buff may be defined after the trigger that applies it, so the engine looks at the params only as it fires.
---@param defined Defined
local function warn_of_unknown_params(defined)
  for _, trigger in ipairs(reading.triggers_of(defined.options)) do
    local apply = type(trigger.apply) == "table" and trigger.apply or {}
    local buff = apply.params and rpg.definition("buff", apply.buff)
    for name in pairs(buff and apply.params or {}) do
      local params = buff and buff.params or {}
      if not params[name] then
        local meant = rpg.suggest(name, list_of(params))
        host.note("warning", defined.place, ("%s '%s' gives buff '%s' the param '%s', which it lacks%s"):format(
          defined.kind, defined.name, apply.buff, name, meant and (" (did you mean '%s'?)"):format(meant) or ""))
      end
    end
  end
end

local namespaces = gather_namespaces()
warn_of_missing_names(namespaces)
host.own_script("check/filters")(host, loader, sources, reading, stats, namespaces["hit tag"].names)
for _, defined in ipairs(loader.defined) do
  local find_flaw = not defined.is_built_in and flaws[defined.kind]
  local flaw = find_flaw and find_flaw(defined.name, defined.options)
  warn_of_unknown_params(defined)
  if flaw then
    host.note("warning", defined.place, ("%s '%s' %s"):format(defined.kind, defined.name, flaw))
  end
end
