-- The library's own kinds of definition: abilities, drop tables and so on.
--
-- Each record is kept inside a trait that nobody is granted. So the engine does for it what it does for every
-- definition: refuses a second of that name, replaces it on a reload, and keeps the old one if the reload fails.
local rpg = require "rpg"
local check = require "rpg.internal.check"

---@class rpg.internal.Registry
---@field kind string
---@field prefix string Of the traits' names.
local Registry = {}
Registry.__index = Registry

---@param name string
---@param record table
function Registry:define(name, record)
  local function give_record()
    return record
  end
  rpg.trait(self.prefix .. name, { on_start = give_record })
end

---@param name string
---@return table?
function Registry:find(name)
  local holder = rpg.definition("trait", self.prefix .. name)
  return holder and holder.on_start()
end

---As `find`, for a name that must be defined.
---@param name any
---@return table
function Registry:get(name)
  check.value(name, "string", self.kind)
  return self:find(name) or check.unknown(self.kind, name, self:names()) --[[@as table]]
end

---In order of definition.
---@return string[]
function Registry:names()
  local names = {}
  for _, trait in ipairs(rpg.definitions("trait")) do
    if trait:sub(1, #self.prefix) == self.prefix then
      names[#names + 1] = trait:sub(#self.prefix + 1)
    end
  end
  return names
end

---@param kind string
---@return rpg.internal.Registry
return function(kind)
  return setmetatable({ kind = kind, prefix = kind .. ": " }, Registry)
end
