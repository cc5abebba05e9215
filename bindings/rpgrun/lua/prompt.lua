-- The part of the prompt that knows the script API. Each function takes a line, or the rest of one.

---@type fun(handle: userdata): table<string, function>
local methods_of = ...

local prompt = {}

local WIDTH, DEEPEST_TABLE, MOST_ENTRIES = 100, 4, 50
local VALUE_KINDS = { "resource", "stat", "flag", "var" }
local NAMED_KINDS = { "buff", "trait", "item", "affix", "archetype", "event", "damage_type", "ability",
  table.unpack(VALUE_KINDS) }
local NAME = "[%w_\128-\255]"

--- The script's globals, and beneath them the entities by name.
local globals = setmetatable({}, {
  __index = function(_, name)
    local value = _G[name]
    if value == nil and type(name) == "string" then
      return name == "world" and rpg.world or rpg.find(name)
    end
    return value
  end,
  __newindex = _G,
})

---@param text string
---@return function? chunk
---@return string? problem
local function compile(text)
  return load(text, "=stdin", "t", globals)
end

-- Evaluating ----------------------------------------------------------------------------------------

--- A value as one would write it, unless it has a text of its own.
---@param value any
---@param depth integer
---@return string
local function pretty(value, depth)
  if type(value) == "string" and depth > 0 then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  end
  local text = tostring(value)
  if type(value) ~= "table" or depth == DEEPEST_TABLE or not text:find("^table: ") then
    return text
  end
  local entries = {}
  for key, entry in pairs(value) do
    local label = key == #entries + 1 and ""
      or type(key) == "string" and key:find("^[%a_][%w_]*$") and key .. " = "
      or "[" .. pretty(key, DEEPEST_TABLE) .. "] = "
    entries[#entries + 1] = #entries < MOST_ENTRIES and label .. pretty(entry, depth + 1) or "..."
    if #entries > MOST_ENTRIES then
      break
    end
  end
  return #entries == 0 and "{}" or "{ " .. table.concat(entries, ", ") .. " }"
end

--- Differs after whatever changes the world or adds to its definitions.
---@return string
local function fingerprint()
  local count = #rpg.definitions("rule")
  for _, kind in ipairs(NAMED_KINDS) do
    count = count + #rpg.definitions(kind)
  end
  return rpg.checksum() .. count
end

--- A statement is always a step to undo; an expression only if it is more than a look.
---@param text string
---@return "incomplete"|"changed"|"unchanged"
function prompt.evaluate(text)
  local expression, as_expression = compile("return " .. text)
  local chunk, problem = expression, nil
  if not chunk then
    chunk, problem = compile(text)
  end
  if not chunk then
    if tostring(as_expression):find("<eof>$") or tostring(problem):find("<eof>$") then
      return "incomplete"
    end
    error(problem, 0)
  end
  local before = expression and fingerprint()
  local results = table.pack(chunk())
  for i = 1, results.n do
    results[i] = pretty(results[i], 0)
  end
  if results.n > 0 then
    print(table.unpack(results))
  end
  return before == fingerprint() and "unchanged" or "changed"
end

---@param count string
function prompt.tick(count)
  local ticks = count == "" and 1 or math.tointeger(tonumber(count))
  if not ticks or ticks < 0 then
    error(("':tick' takes a whole number of ticks, not '%s'"):format(count), 0)
  end
  rpg.tick(ticks)
  print(("tick %d (%s s)"):format(rpg.now(), rpg.time()))
end

-- Showing -------------------------------------------------------------------------------------------

---@param text string a name, an id or an expression
---@return rpg.Entity
local function entity_meant(text)
  local id = math.tointeger(tonumber(text:match("^#?(%d+)$")))
  local entity = id == 0 and rpg.world or id and rpg.entity(id) or rpg.find(text)
  local expression = not entity and not id and compile("return " .. text)
  if expression then
    entity = expression()
    entity = type(entity) == "string" and rpg.find(entity) or entity
  end
  if type(entity) ~= "userdata" then
    error(("there is no entity '%s' (:show lists them)"):format(text), 0)
  end
  return entity --[[@as rpg.Entity]]
end

---@param label string
---@param items string[]
local function print_row(label, items)
  local line = ("  %-10s"):format(label)
  for i, item in ipairs(items) do
    if i > 1 and #line + #item > WIDTH then
      print(line)
      line = (" "):rep(12)
    end
    line = line .. " " .. item .. (i < #items and "," or "")
  end
  if #items > 0 then
    print(line)
  end
end

--- Games declare many values, so those at 0 or false are left out.
---@param entity rpg.Entity
---@param kind rpg.DefinitionKind
---@return string[]
local function values_of(entity, kind)
  local items = {}
  for _, name in ipairs(rpg.definitions(kind)) do
    local value = entity[name]
    local options = kind == "resource" and rpg.definition(kind, name) or {}
    if options.max and (type(options.each) ~= "string" or entity:is(options.each)) then
      items[#items + 1] = ("%s %s/%s"):format(name, value, entity:max(name))
    elseif value and value ~= 0 then
      items[#items + 1] = value == true and name or name .. " " .. value
    end
  end
  return items
end

---@param buff rpg.Effect
---@return string
local function describe_buff(buff)
  local notes = {}
  notes[#notes + 1] = buff.remaining and ("%.4g s"):format(buff.remaining) or nil
  notes[#notes + 1] = buff.source and "from " .. buff.source.name or nil
  notes[#notes + 1] = buff.shield and "shield " .. buff.shield or nil
  notes[#notes + 1] = not buff.active and "dormant" or nil
  return buff.name .. (buff.stacks > 1 and " x" .. buff.stacks or "")
    .. (#notes > 0 and " (" .. table.concat(notes, "; ") .. ")" or "")
end

---@param ability rpg.AbilityInfo
---@return string
local function describe_ability(ability)
  local notes = {}
  notes[#notes + 1] = ability.level and "level " .. ability.level or nil
  notes[#notes + 1] = ability.max_charges ~= 1 and ("%s/%s"):format(ability.charges, ability.max_charges) or nil
  notes[#notes + 1] = ability.casting and "being cast" or ability.on and "on" or ability.reason
  notes[#notes + 1] = ability.ready_in > 0 and ("%.4g s"):format(ability.ready_in) or nil
  return ability.name .. (#notes > 0 and " (" .. table.concat(notes, "; ") .. ")" or "")
end

---@param entity rpg.Entity
---@return string
local function headline(entity)
  return ("%s #%d: %s, team %s, at (%s, %s, %s)"):format(entity.name, entity.id, entity.alive and "alive" or "dead",
    entity.team, entity.x, entity.y, entity.z)
end

---@param text string
function prompt.show(text)
  if text == "" then
    for _, entity in ipairs(rpg.entities()) do
      print(headline(entity))
    end
    print(("%d in all, at tick %d"):format(#rpg.entities(), rpg.now()))
    return
  end
  local entity = entity_meant(text)
  local tags, buffs, traits, abilities = {}, {}, {}, {}
  for tag in pairs(entity.tags) do
    tags[#tags + 1] = tag
  end
  for i, buff in ipairs(entity:buffs()) do
    buffs[i] = describe_buff(buff)
  end
  for _, trait in ipairs(rpg.definitions("trait")) do
    traits[#traits + 1] = entity:has(trait) and trait or nil
  end
  for i, ability in ipairs(entity ~= rpg.world and rpg.list_abilities(entity) or {}) do
    abilities[i] = describe_ability(ability)
  end
  print(headline(entity))
  print_row("tags", tags)
  for _, kind in ipairs(VALUE_KINDS) do
    print_row(kind .. "s", values_of(entity, kind))
  end
  print_row("buffs", buffs)
  print_row("traits", traits)
  print_row("abilities", abilities)
  for slot, item in pairs(entity:equipment()) do
    print_row(slot, { item.base, table.unpack(rpg.describe(item) --[[@as string[] ]]) })
  end
end

---@param text string
function prompt.explain(text)
  local entity, stat = text:match("^(.-)%s+(%S+)$")
  if not entity then
    error("usage: :explain E STAT", 0)
  end
  print(entity_meant(entity):explain(stat))
end

-- Completing ----------------------------------------------------------------------------------------

---@alias Names table<any, any> its keys

---@param names Names
---@param kinds rpg.DefinitionKind[]
---@return Names
local function with_definitions(names, kinds)
  for _, kind in ipairs(kinds) do
    for _, name in ipairs(rpg.definitions(kind)) do
      names[name] = true
    end
  end
  return names
end

---@param names Names
---@return Names
local function with_entities(names)
  for _, entity in ipairs(rpg.entities()) do
    names[entity.name] = true
  end
  return names
end

---@param path string names with dots between
---@param separator string
---@return Names
local function members_of(path, separator)
  local is_found, value = pcall(compile("return " .. path) or error)
  if is_found and type(value) == "table" then
    return value
  elseif not is_found or type(value) ~= "userdata" then
    return {}
  end
  local is_entity = pcall(function() return (value --[[@as rpg.Entity]]).alive end)
  if separator == ":" then
    return methods_of(value)
  end
  local names = {}
  for field in (is_entity and "id name valid data tags alive team x y z"
    or "name owner source data valid params stacks tags active remaining period shield paused"):gmatch("%S+") do
    names[field] = true
  end
  return with_definitions(names, is_entity and VALUE_KINDS or {})
end

---@param line string
---@return string typed the part of the name that is there
---@return Names
local function context_of(line)
  local unclosed = line:gsub("([\"'])[^\"']*%1", ""):match("[\"'](.*)$")
  if unclosed then
    return unclosed, with_entities(with_definitions({}, NAMED_KINDS))
  end
  local path, separator, member = line:match("([%w_.]+)([.:])([%w_]*)$")
  if path then
    local names = {}
    for name in pairs(members_of(path, separator)) do
      names[name] = tostring(name):find("^[%a_][%w_]*$") -- Lua takes no other after a dot
    end
    return member, names
  end
  local word = line:match(NAME .. "*$")
  if line:find("^:explain%s+%S+%s") then
    return word, with_definitions({}, { "stat", "flag" })
  end
  local names = with_entities({ world = true })
  for name in pairs(line:find("^:") and {} or _G) do
    names[name] = true
  end
  return word, names
end

---@param line string up to the cursor
---@return string lines what has been typed of the name, then each choice
function prompt.complete(line)
  local typed, names = context_of(line)
  local lines = { typed }
  for name in pairs(names) do
    if type(name) == "string" and name:sub(1, #typed) == typed and not name:find("\n") then
      lines[#lines + 1] = name
    end
  end
  return table.concat(lines, "\n") .. "\n"
end

return prompt
