-- Writes a C function that calls each function of the API, for bad_input.c to fill with arguments.
--
--   lua write_calls.lua DECLARATIONS OUTPUT
local declarations, output = ...
local text = dofile(declarations):gsub("%b{}", ""):gsub("%s+", " ")
local code, rows = { '#include "bad_input.h"\n' }, {}

local function write_parameter(index, parameter)
  local type, name, bounds = parameter:match("^ ?(.-)([%w_]+)(%[?[%w_]*%]?)$")
  type = bounds == "" and type:gsub(" $", "") or type .. "*"
  local default = type:match("^const rpg_([%w_]+) %*$")
  local variable, lines = "argument_" .. index, {}
  if default and text:find(" rpg_default_" .. default .. "%(") then
    lines[1] = ("  rpg_%s def_%d = rpg_default_%s();\n"):format(default, index, default)
    default = "&def_" .. index
  else
    default = "NULL"
  end
  lines[#lines + 1] = ('  %s %s;\n  fill(attempt, (parameter){%d, "%s", "%s", (void *)&%s, sizeof %s, %s});\n')
    :format(type, variable, index, type, name, variable, variable, default)
  return table.concat(lines), variable
end

for statement in text:gmatch(" ?([^;]+);") do
  local result, name, parameters = statement:match("^(.-)(rpg_[%w_]+)%((.*)%)$")
  if name and not result:find("^typedef") and parameters ~= "void" then
    local body, variables = {}, {}
    for parameter in parameters:gmatch("[^,]+") do
      body[#body + 1], variables[#variables + 1] = write_parameter(#variables, parameter)
    end
    local has_status = result == "rpg_status "
    local call = ("%s(%s)"):format(name, table.concat(variables, ", "))
    code[#code + 1] = ("static rpg_status try_%s(trial *attempt) {\n%s  %s\n}\n"):format(
      name,
      table.concat(body),
      has_status and "return " .. call .. ";" or "(void)" .. call .. ";\n  return RPG_OK;"
    )
    rows[#rows + 1] = ('  {"%s", try_%s, %d, %s},\n'):format(name, name, #variables, has_status)
  end
end

local file = assert(io.open(output, "w"))
file:write(table.concat(code, "\n"), "\nconst api_function api_functions[] = {\n", table.concat(rows), "  {0}};\n")
assert(file:close())
