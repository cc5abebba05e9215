-- The library's own kinds of definition: procs, drop tables and so on.
--
-- Each record is kept inside a trait that nobody is granted. So the engine does for it what it does for every
-- definition: refuses a second of that name, replaces it on a reload, and keeps the old one if the reload fails.
local rpg = require "rpg"
local check = require "rpg.internal.check"

---@class rpg.internal.Registry
---@field kind string
---@field prefix string Of the traits' names.
---@field found table<string, table|false> What has been looked up since the definitions last changed.
local Registry = {}
Registry.__index = Registry

---@param name string
---@param record table Its `label` and `text` are for `rpg.label` and `rpg.describe`.
function Registry:define(name, record)
  local function give_record()
    return record
  end
  rpg.trait(self.prefix .. name, { on_start = give_record, label = record.label or name, text = record.text })
  self.found[name] = nil
end

---@param name string
---@return table?
function Registry:find(name)
  if self.found[name] == nil and type(name) == "string" then
    local holder = rpg.definition("trait", self.prefix .. name)
    self.found[name] = holder and holder.on_start() or false
  end
  return self.found[name] or nil
end

---As `find`, for a name that must be defined.
---@param name any
---@return table
function Registry:get(name)
  local record = self.found[name] or self:find(name)
  if not record then
    check.value(name, "string", self.kind)
    check.unknown(self.kind, name, self:names())
  end
  return record --[[@as table]]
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
  return setmetatable({ kind = kind, prefix = kind .. ": ", found = rpg.memo() }, Registry)
end
