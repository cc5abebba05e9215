-- Loads content so that a mistake is noted, and what follows it is still checked.
--
-- A definition that fails is tried again option by option, which finds each of its mistakes, and is
-- then made from the options that were sound, so that what names it later is not at fault too.

---@type CheckHost
local host = ...

---@class Defined
---@field kind string
---@field name string
---@field place? string
---@field by_library boolean
---@field is_built_in boolean the library's own, not one that it made as the content asked

---@class Loader
---@field defined Defined[] in order
---@field errors_at table<string, string> the last at each place
---@field is_incomplete boolean some file did not run to its end, so names may be missing
local loader = { defined = {}, errors_at = {}, is_incomplete = false }

local KINDS = { "stat", "flag", "resource", "var", "damage_type", "event", "buff", "trait", "item", "affix",
  "archetype", "rule" }
local TICKED = {} -- raised by rpg.tick, which is as far as a script is checked

local protected_call, handled_call = pcall, xpcall
local library_depth = 0
local is_loading_library = false
local guard_depth = 0 -- inside a script's own pcall, a failure is the script's to handle

local lost = {} ---@type string[] parts of the messages that definitions which were never made would cause

local function nothing() end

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
  local sheet_problems = text:match("^[^\n]*:\n([^\n]-:%d+: .*)$")
  for line in (sheet_problems or text:match("[^\n]*")):gmatch("[^\n]+") do
    local own_place, message = line:match("^(.-:%d+): (.*)$")
    if not may_follow(line) then
      loader.errors_at[own_place or place] = line
      host.note("error", own_place or place, message or line)
    end
  end
end

-- Definitions -----------------------------------------------------------------------------------------

--- Others depend on these, so they are tried first.
local FIRST = { params = 1, period = 2, on = 3, slot = 4 }
local STAND_INS = { period = 1, run = nothing }
--- The options whose entries stand alone. Stand-ins keep the numbers that messages give them.
local COLLECTIONS = { modifiers = { tag = "-", add = 0 }, rules = { run = nothing }, params = 0, watch = false }

---@param options table
---@return any[]
local function keys_in_order(options)
  local keys = {}
  for key in pairs(options) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return (FIRST[a] or math.huge) < (FIRST[b] or math.huge) end)
  return keys
end

---@alias Trial fun(is_quiet?: boolean): string? nil if the options so far are sound, else the mistake, noted

---@param sound table
---@param key any
---@param value any
---@param try Trial
---@return string? problem
local function add_option(sound, key, value, try)
  local stand_in = COLLECTIONS[key]
  local is_one_modifier = key == "modifiers" and type(value) == "table" and type(value[1]) ~= "table"
  if stand_in ~= nil and type(value) == "table" and not is_one_modifier then
    sound[key] = {}
    for entry_key, entry in pairs(value) do
      sound[key][entry_key] = entry
      if try() then
        sound[key][entry_key] = stand_in or nil
        sound[key][entry_key] = not try(true) and stand_in or nil
      end
    end
    return nil
  end
  sound[key] = value
  local problem = try()
  if problem then
    sound[key] = STAND_INS[key]
    sound[key] = not try(true) and STAND_INS[key] or nil
  end
  return problem
end

--- A copy in which misspelt options have their right names, since others may depend on them.
---@param sound table
---@param options table
---@param try Trial
---@return table
local function respelt(sound, options, try)
  local copy = {}
  for key, value in pairs(options) do
    local before = sound[key]
    sound[key] = value
    local wrong, meant = tostring(try(true)):match("unknown [%a ]+ '([%w_]+)' %(did you mean '([%w_]+)'")
    local is_misspelt = wrong == key and options[meant] == nil and try()
    copy[is_misspelt and meant or key] = value
    sound[key] = before
  end
  return copy
end

--- Notes each mistake of a definition that has failed, and makes what can be made of it.
---@param kind string
---@param define function
---@param name any
---@param options any
---@param failure any
local function salvage(kind, define, name, options, failure)
  local place, has_noted = host.place(), false
  local sound = kind == "var" and 0 or kind == "rule" and { run = nothing } or kind ~= "event" and {} or nil
  ---@param is_quiet? boolean
  ---@return string?
  local function try(is_quiet)
    local problem = host.trial(define, name, sound)
    if problem and not is_quiet then
      has_noted = true
      note(problem, place)
    end
    return problem
  end
  if try(true) then
    note(failure, place)
    return
  end
  options = type(sound) == "table" and type(options) == "table" and respelt(sound, options, try) or {}
  if kind == "rule" and options.run == nil then
    add_option(sound --[[@as table]], "run", nil, try)
  end
  local is_event_lost = false
  for _, key in ipairs(keys_in_order(options)) do
    local problem = not (is_event_lost and key == "when") and add_option(sound --[[@as table]], key, options[key], try)
    is_event_lost = is_event_lost or key == "on" and problem ~= nil
  end
  if not has_noted then
    note(failure, place)
  end
  protected_call(define, name, sound)
end

---@param kind string
---@param name any
---@param place? string
local function list(kind, name, place)
  if type(name) == "string" and rpg.definition(kind, name) then
    table.insert(loader.defined, { kind = kind, name = name, place = place, by_library = library_depth > 0,
      is_built_in = is_loading_library })
  end
end

---@param kind string
local function watch_definer(kind)
  local define = rpg[kind]
  rawset(rpg, kind, function(name, options)
    local was_defined = type(name) == "string" and rpg.definition(kind, name)
    local is_made, failure = protected_call(define, name, options)
    if not is_made and guard_depth > 0 then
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

--- `action`, with its failure noted and replaced by what `otherwise` gives.
---@param action function
---@param otherwise function
---@return function
local function forgiving(action, otherwise)
  return function(...)
    local results = table.pack(protected_call(action, ...))
    if results[1] then
      return table.unpack(results, 2, results.n)
    elseif guard_depth > 0 or results[2] == TICKED then
      error(results[2], 0)
    end
    note(results[2], host.place())
    return otherwise(...)
  end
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
    if results[2] == TICKED then
      error(TICKED, 0)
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

local function watch_calls()
  local define_affix, affix_table, spawn, load_module = rpg.affix, rpg.affix_table, rpg.spawn, require
  local display, libraries = rpg.display, {}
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
  rawset(rpg, "tick", function() error(TICKED, 0) end)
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
          local own = as_library(member)
          local forgiven = forgiving(own, lose_name)
          module[key] = function(...) return (library_depth > 0 and own or forgiven)(...) end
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
  local has_run, failure = handled_call(function() host.compile(path)() end, function(raised)
    place = host.place() or place
    return raised
  end)
  if not has_run and failure ~= TICKED then
    -- What a module that failed would have returned is missing too.
    if not (loader.is_incomplete and tostring(failure):find("attempt to .* nil value")) then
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
