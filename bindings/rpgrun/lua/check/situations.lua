-- The situations in which each stat is read: with which tags, and whether against a target.
--
-- A situation starts at a hit, an event, an ability or a script's query, and reaches the stats that those read. From
-- each stat it goes on to the stats that its own formulas and its modifiers' formulas read. Where there is doubt, a
-- stat is taken to be read, so that no warning is false.

---@type CheckHost, Loader, Sources, Options, Stats
local host, loader, sources, options, stats = ...

local add, list_of = options.add, options.list_of

--- Where further tags may come from: a whole hit, one part of a hit whose type is known, periodic damage (which gains
--- only `vs.TAG`), a heal or a query.
---@alias Context "hit"|"part"|"periodic"|"heal"|"query"|"none"

---@class Situation
---@field tags Set those that it is sure to have
---@field context Context
---@field has_target boolean
---@field skips_raw? boolean it is the source's scaling or steps, which raw damage passes by

---@class Situations
---@field of table<Stat, table<Situation, boolean>> a plain read is among them
local situations = { of = {} }

local HIT_EVENTS = add({}, { "dealing_damage", "incoming_damage", "taking_damage", "dying", "took_damage",
  "dealt_damage", "died", "killed" })
local HEAL_EVENTS = add({}, { "taking_heal", "took_heal", "dealt_heal" })
local BUFF_EVENTS = add({}, { "receiving_buff", "gained_buff", "lost_buff" })
local ABILITY_EVENTS = add({}, { "cast_started", "ability_used", "ability_interrupted" })
local FORMULAS_OF_A_MODIFIER = { "when", table.unpack(host.operations) }

local interned = {} ---@type table<string, Situation>

--- Equal situations are one table, so that thousands of abilities with the same tags cost no more than one.
---@param tags Set
---@param context Context
---@param has_target boolean
---@param skips_raw? boolean
---@return Situation
local function situation_of(tags, context, has_target, skips_raw)
  local names = list_of(tags)
  table.sort(names)
  local key = ("%s %s %s\0%s"):format(context, has_target, not skips_raw, table.concat(names, "\0"))
  interned[key] = interned[key] or { tags = tags, context = context, has_target = has_target, skips_raw = skips_raw }
  return interned[key]
end

local PLAIN, HIT = situation_of({}, "none", false), situation_of({}, "hit", true)
local HEAL, QUERY = situation_of({}, "heal", true), situation_of({}, "query", true)
local SCALED_HIT = situation_of({}, "hit", true, true)

-- The tags that there are --------------------------------------------------------------------------------

local tags_of_type = { untyped = { untyped = true } } ---@type table<string, Set>
local tags_of_buffs, tags_of_abilities = {}, {} ---@type Set[], Set[]
local type_tags, given_tags = { untyped = true }, add({}, sources.given["hit tag"])
local raw_tags = {} ---@type Set

add(given_tags, sources.given.module["rpg.combat"] and "attack")
for _, defined in ipairs(loader.defined) do
  local given = defined.options
  if defined.kind == "damage_type" then
    local tags = add(add(add({}, defined.name), given.tags), loader.tags_of_type[defined.name])
    tags_of_type[defined.name] = tags
    add(type_tags, tags)
  elseif defined.kind == "buff" then
    tags_of_buffs[#tags_of_buffs + 1] = add({}, given.tags)
  elseif defined.kind == "ability" then
    tags_of_abilities[#tags_of_abilities + 1] = add({}, given.tags)
    tags_of_buffs[#tags_of_buffs + 1] = #tags_of_abilities == 1 and { casting = true } or nil
  end
  add(raw_tags, given.period and "periodic")
  add(raw_tags, type(given.damage) == "table" and given.damage.tags)
  for _, trigger in ipairs(options.triggers_of(given)) do
    add(given_tags, trigger.tag)
    local damage = type(trigger.damage) == "table" and trigger.damage or {}
    add(damage.raw and raw_tags or given_tags, damage.tags)
    add(given_tags, type(trigger.heal) == "table" and trigger.heal.tags)
  end
end

--- The tags that `rpg.against` has hits given.
situations.against = {} ---@type Set
for _, tags in ipairs({ sources.given.against, loader.against }) do
  for tag in pairs(tags) do
    add(situations.against, "vs." .. tag)
  end
end

--- Whether a situation can have a tag.
---@param situation Situation
---@param tag string
---@return boolean
function situations.may_have(situation, tag)
  local context = situation.context
  local is_given = given_tags[tag] or raw_tags[tag] and not situation.skips_raw
  if situation.tags[tag] or context == "none" then
    return situation.tags[tag] == true
  elseif is_given and context ~= "periodic" or context == "hit" and type_tags[tag] then
    return true
  elseif context == "query" then
    return sources.is_computed["hit tag"] == true or situations.against[tag] == true
  elseif tag == "vs" or tag:find("^vs%.") then
    return context ~= "heal" and (situations.against[tag] or sources.is_computed.against) == true
  end
  -- Content that deals no hits or heals leaves them to the game.
  local is_left_to_game = not sources.calls[context == "heal" and "heal" or "hit"]
  return context ~= "periodic" and (sources.is_computed["hit tag"] or is_left_to_game)
end

-- What reads what ----------------------------------------------------------------------------------------

--- Visits the name of each value that the formulas among these options may read in their own situation.
---@param given table
---@param is_in_buff boolean there, `source.NAME` was captured when the buff was applied
---@param visit fun(name: string, key: any)
local function each_name(given, is_in_buff, visit)
  for key, value in pairs(given) do
    if type(value) == "table" then
      each_name(value, is_in_buff, function(name) visit(name, key) end)
    end
    for path in (type(value) == "string" and value or ""):gmatch("[%a_\128-\255][%w_.\128-\255]*") do
      local holder, name = path:match("^(.-)%.?([^.]*)$")
      if holder ~= "target" and holder ~= "ev.tags" and not (is_in_buff and holder == "source") then
        visit(name, key)
      end
    end
  end
end

local inputs = {} ---@type table<Stat, table<Stat, boolean>>

---@param readers Stat[]
---@param formulas table
---@param is_in_buff boolean
local function add_inputs(readers, formulas, is_in_buff)
  each_name(formulas, is_in_buff, function(name)
    for _, stat in ipairs(stats.named[name] and readers or {}) do
      inputs[stat][stats.named[name]] = true
    end
  end)
end

---@param modifier table
---@param is_in_buff boolean
local function add_inputs_of_modifier(modifier, is_in_buff)
  local formulas = {}
  for _, key in ipairs(FORMULAS_OF_A_MODIFIER) do
    formulas[key] = type(modifier[key]) == "string" and modifier[key] or nil
  end
  add_inputs(stats.reached_by(modifier), formulas, is_in_buff)
end

for _, stat in ipairs(stats.all) do
  inputs[stat], situations.of[stat] = {}, {}
  add_inputs({ stat }, stat.formulas, false)
end
for _, defined in ipairs(loader.defined) do
  for _, modifier in ipairs(options.modifiers_in(defined.options.modifiers)) do
    add_inputs_of_modifier(modifier, defined.kind == "buff")
  end
end
for _, list in ipairs({ loader.loose_modifiers, sources.modifiers }) do
  for _, loose in ipairs(list) do
    add_inputs_of_modifier(loose.modifier, true) -- those with a `source` are among the definitions too
  end
end

local widened = {} ---@type table<Defined, table<Situation, Situation>>

--- A situation with the tags of an ability or a cooldown added.
---@param situation Situation
---@param owner Defined
---@return Situation
local function with_tags_of(situation, owner)
  widened[owner] = widened[owner] or {}
  widened[owner][situation] = widened[owner][situation]
    or situation_of(add(add({}, situation.tags), owner.options.tags), situation.context, situation.has_target,
      situation.skips_raw)
  return widened[owner][situation]
end

---@param stat? Stat
---@param situation Situation
local function read(stat, situation)
  local pending = { stat and { stat, situation } }
  while #pending > 0 do
    stat, situation = table.unpack(table.remove(pending))
    ---@cast stat Stat
    situation = stat.owner and with_tags_of(situation, stat.owner) or situation
    for input in pairs(situations.of[stat][situation] and {} or inputs[stat]) do
      pending[#pending + 1] = { input, situation }
    end
    situations.of[stat][situation] = true
  end
end

-- Where situations start ---------------------------------------------------------------------------------

---@param name string
---@param damage_type string
---@return Stat?
local function stat_of_type(name, damage_type)
  return stats.named[name] or stats.named[name:gsub("TYPE", { TYPE = options.identifier(damage_type) }, 1)]
end

local at_event = {} ---@type table<string, table<Situation, boolean>>

--- Those of an event that is not a hit's.
---@param on string
---@return table<Situation, boolean>
local function situations_at(on)
  if not at_event[on] then
    at_event[on] = { [HEAL] = HEAL_EVENTS[on] }
    for _, tags in ipairs(BUFF_EVENTS[on] and tags_of_buffs or ABILITY_EVENTS[on] and tags_of_abilities or {}) do
      at_event[on][situation_of(tags, "none", on == "receiving_buff" or ABILITY_EVENTS[on] == true)] = true
    end
  end
  return at_event[on]
end

---@param trigger table
---@param is_in_buff boolean
local function read_in_trigger(trigger, is_in_buff)
  local on, skips_raw = trigger.on, trigger.on == "dealing_damage"
  local formulas = { trigger.when, trigger.chance, trigger.cooldown, trigger.amount, trigger.duration,
    roll = trigger.roll, part = trigger.part, convert = trigger.convert, extra = trigger.extra }
  for _, key in ipairs({ "damage", "heal" }) do
    formulas[key] = type(trigger[key]) == "table" and trigger[key].amount or trigger[key]
  end
  if type(trigger.apply) == "table" then
    formulas.apply = { trigger.apply.duration, trigger.apply.stacks, trigger.apply.params }
  end
  each_name(formulas, is_in_buff, function(name, key)
    local is_of_one_part = key == "roll" or key == "part"
    for damage_type, tags in pairs(HIT_EVENTS[on] and tags_of_type or {}) do
      if not is_of_one_part or (trigger.type or damage_type) == damage_type then
        read(stat_of_type(name, damage_type),
          is_of_one_part and situation_of(tags, "part", true, skips_raw) or skips_raw and SCALED_HIT or HIT)
      end
    end
    for situation in pairs(situations_at(on)) do
      read(stats.named[name], situation)
    end
  end)
end

--- Here a buff captures `source.NAME` with the tags too.
---@param damage any
local function read_in_periodic_damage(damage)
  damage = type(damage) == "table" and damage or { amount = damage }
  local tags = add(add({ periodic = true }, damage.tags), tags_of_type[damage.type or "untyped"])
  each_name({ damage.amount }, false, function(name)
    read(stats.named[name], situation_of(tags, "periodic", true))
  end)
end

--- What the Lua of `rpg.statuses` and `rpg.procs` reads with tags.
local function read_in_library()
  for _, tags in ipairs(sources.given.module["rpg.statuses"] and tags_of_buffs or {}) do
    for tag in pairs(tags) do
      local category = tag:match("^control%.([^.]+)$")
      for _, name in ipairs(category and { "diminishing_limit", "diminishing_factor" } or {}) do
        read(stats.named[name], situation_of(add({}, { category, tag }), "none", false))
      end
    end
    read(tags.control and stats.named.diminishing_window or nil, situation_of(tags, "none", false))
  end
  for _, role in ipairs({ "proc_chance", "procs_per_minute", "proc_cooldown" }) do
    for _, stat in ipairs(stats.tagged[role] or {}) do
      local tags = {}
      for tag in pairs(stat.tags) do
        add(tags, tag:match("^" .. role .. "%.(.*)$"))
      end
      read(stat, situation_of(tags, "none", false))
    end
  end
end

for _, stat in ipairs(stats.all) do
  read(stat, PLAIN)
  if sources.given.queried[stat.name] or sources.is_computed.queried then
    read(stat, QUERY)
  end
  if loader.doubtful[stat.name] then
    read(stat, HIT)
  end
end
for _, defined in ipairs(loader.defined) do
  local given = defined.options
  if defined.kind == "damage_type" then
    -- After a conversion in order, a part is scaled as other types too.
    read(stats.named[given.scale], SCALED_HIT)
    each_name({ given.taken }, false, function(name)
      read(stat_of_type(name, defined.name), situation_of(tags_of_type[defined.name], "part", true))
    end)
  elseif defined.kind == "ability" or defined.kind == "cooldown" then
    read(stats.named.cooldown_rate, situation_of(add({}, given.tags), "none", false))
  elseif given.period then
    read_in_periodic_damage(given.damage)
  end
  for _, trigger in ipairs(options.triggers_of(given)) do
    read_in_trigger(trigger, defined.kind == "buff")
  end
end
read_in_library()

return situations
