-- Checks what scripts pass to the library, and words their mistakes as the engine does.
local rpg = require "rpg"

local check = {}

---"file:line: " of the function `level` calls above the one that asks, or "" if that is not Lua.
---@param level integer
---@return string
local function place_at(level)
  local _, place = pcall(error, "", level + 3)
  return place --[[@as string]]
end

local LIBRARY_FOLDER = place_at(0):match("^(.-)internal[/\\]check") or "rpg/"

---Raises an error at the line of the script that called the library.
---@param message string
---@param ... any For `string.format`.
function check.fail(message, ...)
  local level = 1
  while place_at(level):sub(1, #LIBRARY_FOLDER) == LIBRARY_FOLDER do
    level = level + 1
  end
  error(place_at(level) .. message:format(...), 0)
end

---Fails over an unknown name, and suggests the nearest known one.
---@param kind string
---@param name string
---@param known string[]
function check.unknown(kind, name, known)
  local nearest = rpg.suggest(name, known)
  check.fail("unknown %s '%s'%s", kind, name, nearest and (" (did you mean '%s'?)"):format(nearest) or "")
end

---@param value any
---@return boolean
local function is_number(value)
  return type(value) == "number" and math.abs(value) < math.huge
end

---@param value any
---@return boolean
local function is_count(value)
  return is_number(value) and value >= 0 and value % 1 == 0
end

---@param is_end fun(value: any): boolean
---@return fun(value: any): boolean
local function range_of(is_end)
  return function(value)
    if type(value) ~= "table" then
      return is_end(value)
    end
    return #value == 2 and is_end(value[1]) and is_end(value[2]) and value[1] <= value[2]
  end
end

---@param value any
---@return boolean
local function is_list(value)
  if type(value) ~= "table" then
    return false
  end
  local count = 0
  for _ in pairs(value) do
    count = count + 1
  end
  return count == #value
end

---A formula is evaluated, so that the engine finds its mistakes before anything has been defined.
---@param result "number"|"boolean"
---@return fun(value: any): boolean
local function formula_of(result)
  return function(value)
    local is_formula = type(value) == "string" or type(value) == "boolean" or is_number(value)
    return is_formula and type(rpg.world:eval(value)) == result
  end
end

---@param value any
---@return boolean
local function is_tags(value)
  if type(value) ~= "table" then
    return type(value) == "string"
  end
  for key, tag in pairs(value) do
    if type(type(key) == "number" and tag or key) ~= "string" then
      return false
    end
  end
  return true
end

---Of all handles only an entity's has this field, and it has it for good.
---@param handle any
---@return boolean
local function alive_of(handle)
  return handle.alive
end

---@param value any
---@return boolean
function check.is_entity(value)
  return type(value) == "userdata" and pcall(alive_of, value)
end

---What a value may be: how messages put it, and the test. Without a test it is the Lua type of that name.
---@type table<string, { [1]: string, [2]: (fun(value: any): boolean)? }>
local SHAPES = {
  any = { "anything", function() return true end },
  boolean = { "true or false" },
  condition = { "a formula that is true or false", formula_of("boolean") },
  count = { "a whole number, 0 or more", is_count },
  counts = { "a whole number or { low, high }", range_of(is_count) },
  entity = { "an entity", check.is_entity },
  formula = { "a number or a formula for one", formula_of("number") },
  ["function"] = { "a function" },
  list = { "a list", is_list },
  number = { "a number", is_number },
  range = { "a number or { low, high }", range_of(is_number) },
  string = { "a string" },
  table = { "a table" },
  tags = { "a tag or a list of tags", is_tags },
  userdata = { "a handle" },
}

---@param value any
---@param shape string A key of `SHAPES`; with "?" after it, nil will do too.
---@param name string What the message calls the value.
function check.value(value, shape, name)
  if shape:sub(-1) == "?" then
    if value == nil then
      return
    end
    shape = shape:sub(1, -2)
  end
  local wording, test = SHAPES[shape][1], SHAPES[shape][2]
  if not (test and test(value) or not test and type(value) == shape) then
    local shown = type(value) == "string" and ("'%s'"):format(value) or tostring(value)
    check.fail("'%s' must be %s, not %s", name, wording, type(value) == "table" and "this table" or shown)
  end
end

---Splits options into those that `shapes` lists, which are checked, and the rest, which are the engine's to check.
---@param options table?
---@param shapes table<string, string>
---@return table own
---@return table rest
function check.split(options, shapes)
  check.value(options, "table?", "options")
  local own, rest = {}, {}
  for key, value in pairs(options or {}) do
    (shapes[key] and own or rest)[key] = value
  end
  for key in pairs(rest) do
    for name in pairs(shapes) do
      if own[name] == nil and select(2, rpg.suggest(tostring(key), { name })) == 1 then
        check.unknown("option", tostring(key), { name })
      end
    end
  end
  for name, shape in pairs(shapes) do
    check.value(own[name], shape, name)
  end
  return own, rest
end

---Checks options that are all the library's own, and returns a copy.
---@param options table?
---@param shapes table<string, string>
---@return table
function check.options(options, shapes)
  check.value(options, "table?", "options")
  local copy = {}
  for key, value in pairs(options or {}) do
    if type(key) ~= "string" then
      check.fail("'options' has a value without a name: each option is written name = value")
    elseif not shapes[key] then
      check.unknown("option", key, check.keys(shapes))
    end
    copy[key] = value
  end
  for name, shape in pairs(shapes) do
    check.value(copy[name], shape, name)
  end
  return copy
end

---@param map table
---@return any[]
function check.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---The options with which the engine has a name defined. Fails if it has not.
---@param kind rpg.DefinitionKind
---@param name any
---@return table
function check.defined(kind, name)
  check.value(name, "string", kind)
  local options = rpg.definition(kind, name)
  if not options then
    local known = rpg.definitions(kind)
    for _, built_in in ipairs(known) do
      if built_in == name then
        return {}
      end
    end
    check.unknown((kind:gsub("_", " ")), name, known)
  end
  return options --[[@as table]]
end

return check
