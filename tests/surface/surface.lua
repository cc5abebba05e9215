-- A set of public names in groups, and what the files that list them share.
local surface = {}

local LINE_WIDTH = 120

---@class Surface
---@field groups table<string, table<string, true>>
local Surface = {}
Surface.__index = Surface

---@return Surface
function surface.new()
  return setmetatable({ groups = {} }, Surface)
end

---@param map table<string, any>
---@return string[]
function surface.sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---What a shell command prints. It must succeed.
---@param command string
---@return string
function surface.output_of(command)
  local reader = assert(io.popen(command))
  local text = reader:read("a")
  assert(reader:close(), command)
  return text
end

---@param group string
---@param name string
function Surface:add(group, name)
  self.groups[group] = self.groups[group] or {}
  self.groups[group][name] = true
end

---@param group string
---@param map table<string, any>
function Surface:add_keys(group, map)
  for name in pairs(map) do
    self:add(group, name)
  end
end

---@param group string
---@param text string
---@param pattern string
function Surface:add_matches(group, text, pattern)
  for name in text:gmatch(pattern) do
    self:add(group, name)
  end
end

---The names that `other` lacks, as lines of a list.
---@param other Surface
---@return string[]
function Surface:lines_beyond(other)
  local lines = {}
  for _, group in ipairs(surface.sorted_keys(self.groups)) do
    local width = LINE_WIDTH
    for _, name in ipairs(surface.sorted_keys(self.groups[group])) do
      if not (other.groups[group] or {})[name] then
        if width + #name >= LINE_WIDTH then
          lines[#lines + 1] = group .. ":"
        end
        lines[#lines] = lines[#lines] .. " " .. name
        width = #lines[#lines]
      end
    end
  end
  return lines
end

return surface
