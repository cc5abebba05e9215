-- What several of the library's modules do alike.
local rpg = require "rpg"

local common = {}

---Defines a name unless the game or another module has done so, in which case that definition serves.
---@param kind rpg.DefinitionKind
---@param name string
---@param options? any
function common.provide(kind, name, options)
  if not rpg.definition(kind, name) then
    common.define(kind, name, options)
  end
end

---@param kind rpg.DefinitionKind
---@param name string
---@param options? any
function common.define(kind, name, options)
  if options == nil then
    rpg[kind](name)
  else
    rpg[kind](name, options)
  end
end

---A name as formulas can read it: "ice nova" gives "ice_nova", and "3 cuts" gives "_3_cuts".
---@param name string
---@return string
function common.identifier(name)
  return (name:gsub("[%s%p]", "_"):gsub("^%d", "_%0"))
end

---A name as it begins a label: "fire" gives "Fire".
---@param name string
---@return string
function common.title(name)
  return (name:gsub("^%l", string.upper))
end

---@param tags? rpg.Tags
---@return string[]
function common.tag_list(tags)
  local list = {}
  for key, value in pairs(type(tags) == "table" and tags or { tags }) do
    if value then
      list[#list + 1] = type(key) == "number" and value or key
    end
  end
  return list
end

---The tags of a stat that modifiers reach by its role ("cooldown") or by a role and a tag ("cooldown.fire").
---@param roles string[]
---@param tags? rpg.Tags
---@return string[]
function common.stat_tags(roles, tags)
  local all = {}
  for _, role in ipairs(roles) do
    all[#all + 1] = role
    for _, tag in ipairs(common.tag_list(tags)) do
      all[#all + 1] = role .. "." .. tag
    end
  end
  return all
end

---A module's table in an entity's `data`, where saves find it.
---@param entity rpg.Entity
---@param module string
---@return table
function common.state(entity, module)
  local data = entity.data
  data[module] = data[module] or {}
  return data[module]
end

---The tick at which this many seconds from now are over, rounded as the engine rounds times.
---@param seconds number
---@return integer
function common.tick_after(seconds)
  return rpg.now() + math.ceil(seconds * rpg.tick_rate() - 0.001)
end

---A number from `low` to `high`: a whole one if both are whole.
---@param low number
---@param high number
---@return number
function common.between(low, high)
  if low >= high then
    return low
  elseif low % 1 == 0 and high % 1 == 0 then
    return rpg.random(math.floor(low), math.floor(high))
  end
  return low + (high - low) * rpg.random()
end

---@param range number|number[]
---@return number low
---@return number high
function common.ends(range)
  if type(range) == "table" then
    return range[1], range[2]
  end
  return range, range
end

---Why an entity cannot act, if it cannot.
---@param entity rpg.Entity
---@return "gone"|"dead"|nil
function common.absence(entity)
  return not entity.valid and "gone" or not entity.alive and "dead" or nil
end

return common
