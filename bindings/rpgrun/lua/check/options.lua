-- Reading the options of definitions, as scripts gave them.

---@alias Set table<string, boolean>

---@class Options
local options = {}

--- Tags as options give them: one, a list or a set.
---@param tags any
---@return string[]
function options.list_of(tags)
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
function options.add(set, names)
  for _, name in ipairs(options.list_of(names)) do
    for after in (name .. "."):gmatch("()%.") do
      set[name:sub(1, after - 1)] = true
    end
  end
  return set
end

--- Visits every value in a definition's options, however deep.
---@param given table
---@param visit fun(key: any, value: any, holder: table)
---@param seen? table<table, boolean>
function options.walk(given, visit, seen)
  seen = seen or {}
  seen[given] = true
  for key, value in pairs(given) do
    visit(key, value, given)
    if type(value) == "table" and not seen[value] then
      options.walk(value, visit, seen)
    end
  end
end

--- An effect's steps, then its triggers. Each is given its `on`. In an archetype these words name values.
---@param effect table
---@return table[]
function options.triggers_of(effect)
  local all = {}
  for _, key in ipairs({ "steps", "triggers" }) do
    for _, trigger in ipairs(type(effect[key]) == "table" and effect[key] or {}) do
      trigger.on = trigger.on or "dealing_damage"
      all[#all + 1] = trigger
    end
  end
  return all
end

--- Modifiers as options and `e:modify` take them: one, or a list.
---@param modifiers any
---@return table[]
function options.modifiers_in(modifiers)
  if type(modifiers) ~= "table" or next(modifiers) == nil then
    return {}
  end
  return type(modifiers[1]) == "table" and modifiers or { modifiers }
end

--- A name as it stands in the names of values: "ice nova" gives "ice_nova".
---@param name string
---@return string
function options.identifier(name)
  return (name:gsub("[%s%p]", "_"):gsub("^%d", "_%0"))
end

return options
