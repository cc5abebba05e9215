-- Loads content so that a mistake is noted, and what follows it is still checked.

---@type CheckHost, Options
local host, reading = ...

---@class Defined
---@field kind rpg.DefinitionKind|"cooldown"
---@field name string
---@field options table
---@field place? string
---@field by_library boolean
---@field is_built_in boolean the library's own, not one that it made as the content asked

---@class LooseModifier one that is in no definition
---@field modifier table
---@field place? string

---@class Loader
---@field defined Defined[] in order
---@field errors_at table<string, string> the last at each place
---@field is_incomplete boolean some file did not run to its end, so names may be missing
---@field doubtful Set the words in the options that had mistakes
---@field loose_modifiers LooseModifier[] what `e:modify` was given, without repeats
---@field against Set what `rpg.against` was given
---@field tags_of_type table<string, Set> what `rpg.tag_damage_type` was given
local loader = { defined = {}, errors_at = {}, is_incomplete = false, doubtful = {}, loose_modifiers = {},
  against = {}, tags_of_type = {} }

local KINDS = { "stat", "flag", "resource", "var", "damage_type", "event", "buff", "trait", "item", "affix",
  "archetype", "rule", "ability" }
local MOST_AMENDMENTS = 32

local protected_call, handled_call = pcall, xpcall
local library_depth = 0
local is_loading_library = false
local guard_depth = 0 -- inside a script's own pcall, a failure is the script's to handle
local is_halted = false -- the file has been checked as far as it will be
local has_lost_result = false -- a call of this file has failed, and given nothing in its place

local lost = {} ---@type string[] parts of the messages that definitions which were never made would cause
local noted = {} ---@type table<string, boolean> so that a mistake in a loop is looked at once

local function nothing() end

---@param original table
---@return table
local function copy_of(original)
  local copy = {}
  for key, value in pairs(original) do
    copy[key] = value
  end
  return copy
end

-- Noting ----------------------------------------------------------------------------------------------

--- Whether the message may only be the consequence of something that was not defined.
---@param message string
---@return boolean
local function may_follow(message)
  if not message:find("unknown ") then
    return false
  end
  for _, words in ipairs(lost) do
    if message:find(words, 1, true) then
      return true
    end
  end
  local name = (message:match("unknown [^']*'([^']*)'") or ""):gsub("%p", "%%%0")
  for _, text in pairs(loader.is_incomplete and host.texts() or {}) do
    if text:find("rpg%.[%w_]+[ (]*[\"']" .. name .. "[\"']") then
      return true
    end
  end
  return loader.is_incomplete and not message:find("did you mean")
end

---@param raised any
---@param place string where it is, unless it names a line of a script itself
local function note(raised, place)
  local text = tostring(raised):gsub("^rpg/[^:]*:%d+: ", "")
  if noted[place .. text] then
    return
  end
  noted[place .. text] = true
  local sheet_problems = text:match("^[^\n]*:\n([^\n]-:%d+: .*)$")
  for line in (sheet_problems or text:match("[^\n]*")):gmatch("[^\n]+") do
    local own_place, message = line:match("^(.-:%d+): (.*)$")
    if not may_follow(line) then
      loader.errors_at[own_place or place] = line
      host.note("error", own_place or place, message or line)
    end
  end
end

--- Notes the words of an option that is left out for its mistake.
---@param value any
local function doubt(value)
  reading.walk({ value }, function(_, text)
    for word in (type(text) == "string" and text or ""):gmatch("[%w_\128-\255]+") do
      loader.doubtful[word], loader.doubtful[text] = true, true
    end
  end)
end

-- Definitions -----------------------------------------------------------------------------------------

local salvage = host.own_script("check/salvage")(host, note, doubt)

---@param kind rpg.DefinitionKind|"cooldown"
---@param name any
---@param place? string
---@param options? table of a cooldown, which the engine does not keep
local function list(kind, name, place, options)
  options = options or type(name) == "string" and rpg.definition(kind --[[@as rpg.DefinitionKind]], name) or nil
  if options then
    table.insert(loader.defined, { kind = kind, name = name, options = options, place = place,
      by_library = library_depth > 0, is_built_in = is_loading_library })
  end
end

---@param kind rpg.DefinitionKind
local function watch_definer(kind)
  local define = rpg[kind]
  rawset(rpg, kind, function(name, options, ...)
    local was_defined = type(name) == "string" and rpg.definition(kind, name)
    local is_made, failure = protected_call(define, name, options, ...)
    if not is_made and (guard_depth > 0 or is_halted) then
      error(failure, 0)
    elseif not is_made then
      salvage(kind, define, name, options, failure)
    end
    if not was_defined then
      list(kind, name, host.place())
    end
  end)
end

-- Other calls -----------------------------------------------------------------------------------------

--- Whether the failure may only come from what an earlier call should have done or given.
---@param failure any
---@return boolean
local function may_lack_result(failure)
  local text = tostring(failure)
  local symptom = text:find("%f[%w]nil%f[%W]") or text:find("attempt to ") or text:find("assertion failed")
  return has_lost_result and symptom ~= nil
end

--- Mends the argument, or the option in the last one, that the failure names: spelt as it suggests, or left out.
---@param arguments table
---@param failure string
---@return boolean has_changed
local function amend(arguments, failure)
  local wrong, meant = failure:match("'([^']*)'[^']*%(did you mean '([^']*)'")
  for i = 1, wrong and arguments.n or 0 do
    if arguments[i] == wrong then
      arguments[i] = meant
      return true
    end
  end
  local options = arguments[arguments.n]
  for key in failure:gmatch("'([%w_]+)'") do
    if type(options) == "table" and rawget(options, key) ~= nil then
      local copy = copy_of(options)
      copy[key] = nil
      if key == wrong and copy[meant] == nil then
        copy[meant] = options[key]
      else
        doubt(options[key])
      end
      arguments[arguments.n] = copy
      return true
    end
  end
  return false
end

local watch_class ---@type fun(value: any)

--- `action`, which the content's own calls go on from: it is tried again as long as its arguments can be mended,
--- and is then replaced by `otherwise`. In a hook or in the library, a failure takes its usual course.
---@param action function
---@param otherwise? function
---@return function
local function forgiving(action, otherwise)
  return function(...)
    if guard_depth > 0 or library_depth > 0 or not host.is_in_script() then
      return action(...)
    end
    local arguments = table.pack(...)
    for _ = 1, MOST_AMENDMENTS do
      local results = table.pack(protected_call(action, table.unpack(arguments, 1, arguments.n)))
      if results[1] then
        watch_class(results[2])
        return table.unpack(results, 2, results.n)
      elseif is_halted then
        error(results[2], 0)
      elseif not may_lack_result(results[2]) then
        note(results[2], host.place())
      end
      has_lost_result = true
      if not amend(arguments, tostring(results[2]):match("[^\n]*")) then
        break
      end
    end
    return otherwise and otherwise(...)
  end
end

--- `action`, which tells `observe` of the arguments of each call that is no error.
---@param action function
---@param observe function
---@return function
local function observed(action, observe)
  return function(...)
    local results = table.pack(action(...))
    observe(...)
    return table.unpack(results, 1, results.n)
  end
end

local is_listed = {} ---@type Set loose modifiers, by their place and their words

---@param modifiers table
local function list_modifiers(_, modifiers)
  local place = host.place()
  for _, modifier in ipairs(reading.modifiers_in(modifiers)) do
    local words, copy = { place or "" }, {}
    for key, value in pairs(modifier) do
      copy[key] = type(value) == "table" and reading.list_of(value) or type(value) == "string" and value or nil
      words[#words + 1] = key .. "=" .. table.concat(reading.list_of(value), " ")
    end
    local identity = table.concat(words, " ")
    if place and not is_listed[identity] then
      is_listed[identity] = true
      table.insert(loader.loose_modifiers, { modifier = copy, place = place })
    end
  end
end

local watched = {} ---@type table<table, boolean> metatables

--- Makes the fields and methods of a handle's class forgiving. An unknown field may be about to be called.
function watch_class(value)
  local class = (value == rpg or type(value) == "userdata") and host.metatable(value)
  if not class or watched[class] then
    return
  end
  watched[class] = true
  local index = class.__index
  local look_up = forgiving(function(handle, key)
    return handle == rpg and rawget(rpg, key) or index(handle, key)
  end, function() return nothing end)
  class.__index = type(index) ~= "function" and index or function(handle, key)
    local member = look_up(handle, key)
    if type(member) ~= "function" then
      return member
    end
    return forgiving(key == "modify" and member ~= nothing and observed(member, list_modifiers) or member)
  end
  class.__newindex = class.__newindex and forgiving(class.__newindex)
end

---@param action function
---@return function
local function as_library(action)
  return function(...)
    library_depth = library_depth + 1
    local _ <close> = setmetatable({}, { __close = function() library_depth = library_depth - 1 end })
    return action(...)
  end
end

---@param guard function pcall or xpcall
---@return function
local function counted(guard)
  return function(...)
    guard_depth = guard_depth + 1
    local results = table.pack(guard(...))
    guard_depth = guard_depth - 1
    if is_halted then
      error(results[2], 0)
    end
    return table.unpack(results, 1, results.n)
  end
end

---@return table
local function lose_names()
  loader.is_incomplete = true
  return {}
end

--- The library names what it defines after its first argument, with `_` for spaces in values.
---@param name any
local function lose_name(name)
  if type(name) == "string" then
    table.move({ "'" .. name, "'" .. name:gsub("%W", "_") }, 1, 2, #lost + 1, lost)
  end
end

--- A sheet's affixes are made in C. The error for defining one again is what tells its row.
---@param names string[]
---@param define_affix function
local function list_sheet(names, define_affix)
  for _, name in ipairs(names) do
    local _, refusal = protected_call(define_affix, name)
    list("affix", name, tostring(refusal):match("already defined, at (.*)$") or host.place())
  end
end

local function halt()
  is_halted = true
  error("checked as far as here", 0)
end

local function watch_calls()
  local define_affix, affix_table, spawn, load_module = rpg.affix, rpg.affix_table, rpg.spawn, require
  local display, tick, libraries, originals = rpg.display, rpg.tick, {}, {}
  for name, member in pairs(rpg) do
    originals[name] = member
  end
  for _, kind in ipairs(KINDS) do
    watch_definer(kind)
  end
  rawset(rpg, "affix_table", forgiving(function(...)
    local names = affix_table(...)
    list_sheet(names, define_affix)
    return names
  end, function()
    lost[#lost + 1] = "unknown affix"
    return {}
  end))
  rawset(rpg, "read_table", forgiving(rpg.read_table, lose_names))
  rawset(rpg, "spawn", forgiving(spawn, function() return spawn("stand-in") end))
  rawset(rpg, "display", forgiving(rpg.display, function() return display({ text = "" }) end))
  rawset(rpg, "cooldown", forgiving(observed(rpg.cooldown, function(name, options)
    list("cooldown", name, host.place(), copy_of(options))
  end), lose_name))
  rawset(rpg, "against", forgiving(observed(rpg.against, function(tag) loader.against[tag] = true end)))
  rawset(rpg, "tag_damage_type", forgiving(observed(rpg.tag_damage_type, function(name, tags)
    loader.tags_of_type[name] = reading.add(loader.tags_of_type[name] or {}, tags)
  end)))
  rawset(rpg, "tick", function()
    tick(0) -- which refuses in a hook
    halt()
  end)
  for name, member in pairs(originals) do
    if type(member) == "function" and rpg[name] == member then
      rawset(rpg, name, forgiving(member))
    end
  end
  watch_class(rpg)
  watch_class(rpg.world)
  rawset(_G, "pcall", counted(pcall))
  rawset(_G, "xpcall", counted(xpcall))
  rawset(_G, "print", nothing)
  rawset(_G, "require", forgiving(function(name)
    if type(name) ~= "string" or not name:find("^rpg%.") then
      return load_module(name)
    end
    local was_loading = is_loading_library
    is_loading_library = true
    local _ <close> = setmetatable({}, { __close = function() is_loading_library = was_loading end })
    local module = as_library(load_module)(name)
    if type(module) == "table" and not libraries[module] and not name:find("^rpg%.internal") then
      libraries[module] = true
      for key, member in pairs(module) do
        if type(member) == "function" then
          module[key] = forgiving(as_library(member), lose_name)
        end
      end
    end
    return module
  end, lose_names))
end

--- Runs a file as far as its first tick.
---@param path string
function loader.load(path)
  local place = path .. ":1"
  is_halted, has_lost_result = false, false
  local has_run, failure = handled_call(function()
    host.limit(function(instructions)
      note(("does not tick or return within %d instructions: is this loop endless? (--budget allows more)")
        :format(instructions), host.place() or place)
      loader.is_incomplete = true
      halt()
    end)
    host.compile(path)()
  end, function(raised)
    place = host.place() or place
    return raised
  end)
  host.limit()
  if not has_run and not is_halted then
    if not may_lack_result(failure) then
      note(failure, place)
    end
    loader.is_incomplete = true
  end
  for _, report in ipairs(rpg.errors()) do
    local site, own_place, message = report.message:match("^(.-), tick %d+: (.-:%d+): ([^\n]*)")
    note(site and ("%s: %s: %s"):format(own_place, site, message) or report.message, place)
  end
end

watch_calls()

return loader
