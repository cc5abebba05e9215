-- What the installed headers declare, with each function's types, and what the shared library exports.
local surface = require "surface"

local HEADERS = "engine/include/rpg/*.h bindings/runtime/include/rpg/*.h bindings/rpgrun/include/rpg/*.h"

---"const char *text, size_t length" becomes "(const.char*,size_t)".
---@param result string
---@param parameters string
---@return string
local function signature(result, parameters)
  local types = parameters == "void" and "" or (parameters .. ","):gsub("[%w_]+(%[?[%w_]*%]?),", "%1,"):sub(1, -2)
  return (("%s(%s)"):format(result, types):gsub("(%w)%s+(%w)", "%1.%2"):gsub("%s", ""))
end

---@param found Surface
---@param library string
---@param nm string
return function(found, library, nm)
  found:add_matches("headers", surface.output_of("ls " .. HEADERS), "rpg/[%w_]+%.h")
  found:add_matches("exports", surface.output_of(("'%s' -D -P --defined-only '%s'"):format(nm, library)), "(%S+)[^\n]*")

  local code = surface.output_of("cat " .. HEADERS):gsub("/%*.-%*/", ""):gsub("#ifndef (RPG_[%w_]+_H)\n#define %1", "")
  found:add_matches("macros", code, "#define ([%w_]+)")
  found:add_matches("types", code, "typedef [%w_ ]+ (rpg_[%w_]+);")
  for name, body in code:gmatch("typedef enum ([%w_]+) (%b{})") do
    found:add_matches("enum " .. name, body, "RPG_[%w_]+")
  end
  for name, body in code:gmatch("typedef struct ([%w_]+) (%b{})") do
    found:add_matches("struct " .. name, body:gsub("%b[]", ""):gsub("uint32_t attachment;", ""), "([%w_]+)[,;]")
  end
  for _, start in ipairs({ "\nRPG_API ", "\ntypedef " }) do
    for result, name, parameters in code:gmatch(start .. "([%w_ *]-)([%w_]+)%((.-)%);") do
      found:add("function " .. name, signature(result, parameters))
    end
  end
  -- The workbench is no part of the shared library, so its functions have no RPG_API.
  for result, name, parameters in code:gmatch("\n([%w_ *]-)(rpg_[%w_]-workbench[%w_]*)%((.-)%);") do
    found:add("function " .. name, signature(result, parameters))
  end
end
