-- Tries a failed definition again option by option, to find each of its mistakes.
-- It is then made from the sound options, so that what names it later is not at fault too.

---@type CheckHost, fun(raised: any, place: string), fun(left_out: any)
local host, note, doubt = ...

local pcall = pcall -- the loader replaces the global

local function nothing() end

--- Others depend on these, so they are tried first.
local FIRST = { params = 1, period = 2, on = 3, slot = 4, steps = 5,
  learned = 6, channel_time = 7, range = 8, cost = 9 }
local STAND_INS = { period = 1, run = nothing, learned = true, channel_time = 1, range = 1 }
--- The options whose entries stand alone. Stand-ins keep the numbers that messages give them.
local COLLECTIONS = { modifiers = { tag = "-", add = 0 }, rules = { run = nothing }, params = 0, watch = false,
  steps = { run = nothing }, triggers = { on = "died", run = nothing }, cost = 0 }
local LISTS = { modifiers = true, steps = true, triggers = true }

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
  local is_one_entry = LISTS[key] and type(value) == "table" and type(value[1]) ~= "table"
  if stand_in ~= nil and type(value) == "table" and not is_one_entry then
    sound[key] = {}
    for entry_key, entry in pairs(value) do
      sound[key][entry_key] = entry
      if try() then
        doubt(entry)
        sound[key][entry_key] = stand_in or nil
        sound[key][entry_key] = not try(true) and stand_in or nil
      end
    end
    return nil
  end
  sound[key] = value
  local problem = try()
  if problem then
    doubt(value)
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
return function(kind, define, name, options, failure)
  local place, has_noted = host.place(), false
  local sound = kind == "var" and 0 or kind == "rule" and { run = nothing } or {}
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
    doubt(options)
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
  pcall(define, name, sound)
end
