-- check: ignore (a LuaJIT program, not content)
-- Turns the engine's headers into a module for ffi.cdef, so that the two cannot drift apart.
--
--   luajit declare.lua rpg_declarations.lua INCLUDE_FOLDER...
local folders = { select(2, ...) }
local included = {}

---@param name string
---@return string
local function read_header(name)
  for _, folder in ipairs(folders) do
    local file = io.open(folder .. "/" .. name)
    if file then
      local text = file:read("*a")
      file:close()
      return text
    end
  end
  error(name .. " is in none of the include folders", 0)
end

---Its declarations, after those of the headers that it includes. Of macros, only plain integers stay.
---@param name string
---@return string
local function declarations(name)
  if included[name] then
    return ""
  end
  included[name] = true
  local text = read_header(name):gsub("/%*.-%*/", ""):gsub("\\\n", ""):gsub("#ifdef __cplusplus.-#endif", "")
  local lines = {}
  for line in text:gmatch("[^\n]*%S") do
    local header = line:match('^#include "(.-)"')
    local constant, value = line:match("^#define (RPG_[%u_]+) (%d+)$")
    if header then
      lines[#lines + 1] = declarations(header)
    elseif constant then
      lines[#lines + 1] = ("enum { %s = %s };\n"):format(constant, value)
    elseif not line:find("^#") then
      lines[#lines + 1] = line:gsub("^RPG_API ", "") .. "\n"
    end
  end
  return table.concat(lines)
end

local module = "-- Made by declare.lua.\nreturn [==[\n" .. declarations("rpg/rpg.h") .. "]==]\n"
local output = assert(io.open(assert(..., "usage: luajit declare.lua OUTPUT INCLUDE_FOLDER..."), "w"))
assert(output:write(module))
assert(output:close())
