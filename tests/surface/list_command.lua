-- rpgrun's commands and options, the commands of its prompt, and the globals of a script that it runs.
local surface = require "surface"

local PRINT_GLOBALS = [[
for name, value in pairs(_G) do
  print(name)
  for member in pairs(type(value) == "table" and name ~= "_G" and name ~= "arg" and name ~= "rpg" and value or {}) do
    print(name .. "." .. member)
  end
end
print(rpg.host and "rpg.host")]]

---@param found Surface
---@param program string
return function(found, program)
  local function run(arguments)
    return surface.output_of(("'%s' %s"):format(program, arguments))
  end
  local help = run("--help")
  found:add_matches("rpgrun", help, "\n  (%-[%w-]+)")
  for command in help:match("\nCommands.-\n\n"):gmatch("\n  (%l+)") do
    found:add_matches("rpgrun " .. command, run(command .. " --help"), "\n  (%-[%w-]+)")
  end
  found:add_matches("prompt", surface.output_of(("echo :help | '%s' -i"):format(program)), "\n  (:%l+)")
  found:add_matches("globals", run("-e '" .. PRINT_GLOBALS .. "'"), "%S+")
end
