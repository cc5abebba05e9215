-- Writes the raw layer of the C# binding: a file for each public header, under C's own names.
--
--   lua5.4 generate.lua VERSION OUTPUT_FOLDER INCLUDE_FOLDER...
--
-- Every struct is blittable, so no runtime copies or converts one. A declaration that this does not understand is an
-- error.
local version, output_folder = ...
local include_folders = { select(3, ...) }
assert(#include_folders > 0, "usage: lua5.4 generate.lua VERSION OUTPUT_FOLDER INCLUDE_FOLDER...")

---C#'s name for each type of C that has been declared so far. A C# `bool` would be marshalled as four bytes.
---@type table<string, string>
local types = {
  bool = "byte",
  char = "byte",
  double = "double",
  int32_t = "int",
  int64_t = "long",
  size_t = "nuint",
  uint32_t = "uint",
  uint64_t = "ulong",
  void = "void",
}
---@type table<string, boolean>
local is_callback = {}
---The C# type and the value of each macro.
---@type table<string, { type: string, value: string }>
local constants = {}

local KEYWORDS = " as base checked class decimal event fixed in interface internal is lock namespace new null object \z
  operator out override params private protected public readonly ref string this "

-- ---- Declarators ----

---@class Declarator
---@field type string in C#
---@field name string in C#
---@field is_bool boolean
---@field length? string of an array

---"const char *name, *place" gives two declarators.
---@param text string
---@return Declarator[]
local function parse_declarators(text)
  local plain = text:gsub("%f[%w_]const%f[^%w_]", " "):gsub("%f[%w_]struct%f[^%w_]", " ")
  local base, rest = plain:match("^%s*([%w_]+)(.*)$")
  local declarators = {}
  for part in rest:gmatch("[^,]+") do
    local stars, name, length = part:gsub("%s", ""):match("^(%**)([%w_]+)%[?([%w_]*)%]?$")
    assert(name and (types[base] or stars ~= "" and base:find("^rpg_")), "cannot translate: " .. text)
    declarators[#declarators + 1] = {
      type = is_callback[base] and "IntPtr" .. stars:sub(2) or (types[base] or base) .. stars,
      name = KEYWORDS:find(" " .. name .. " ", 1, true) and "@" .. name or name,
      is_bool = base == "bool" and stars == "",
      length = length ~= "" and length or nil,
    }
  end
  return declarators
end

---"bool rpg_chance(rpg_world *world, rpg_number probability)" in C#, and the attribute that its result needs.
---@param text string
---@return string signature
---@return string attribute
local function translate_signature(text)
  local head, list = text:match("^(.-)%((.*)%)$")
  local parameters = {}
  for part in (list == "void" and "" or list):gmatch("[^,]+") do
    local parameter = parse_declarators(part)[1]
    local type = parameter.is_bool and "[MarshalAs(UnmanagedType.U1)] bool" or parameter.type
    parameters[#parameters + 1] = ("%s%s %s"):format(type, parameter.length and "*" or "", parameter.name)
  end
  local result = parse_declarators(head)[1]
  return ("%s %s(%s)"):format(result.is_bool and "bool" or result.type, result.name, table.concat(parameters, ", ")),
    result.is_bool and "[return: MarshalAs(UnmanagedType.U1)]\n" or ""
end

-- ---- Declarations ----

---@param heading string
---@param members string[]
---@param separator string
---@return string
local function block(heading, members, separator)
  local body = ("\n" .. table.concat(members, separator)):gsub("\n([^\n])", "\n    %1")
  return ("%s\n{%s\n}"):format(heading, #members > 0 and body or "")
end

---@param name string
---@param body string
---@return string
local function translate_struct(name, body)
  local fields = {}
  for member in body:gmatch("([^;]+);") do
    for _, field in ipairs(parse_declarators(member)) do
      if field.length then -- C# has fixed arrays of numbers only, so each item is a field
        for index = 0, assert(tonumber(field.length) or tonumber(constants[field.length].value)) - 1 do
          fields[#fields + 1] = ("public %s %s_%d;"):format(field.type, field.name, index)
        end
      else
        fields[#fields + 1] = ("public %s %s;"):format(field.type, field.name)
      end
    end
  end
  return block("public unsafe struct " .. name, fields, "\n")
end

---@param name string
---@param body string
---@return string
local function translate_enum(name, body)
  local members = {}
  for member in body:gmatch("[^,%s][^,]*") do
    members[#members + 1] = member:match("^.*%S") .. ","
  end
  return block("public enum " .. name, members, "\n")
end

---Nil for another name of a number, which C# knows by the number's own.
---@param text string what follows `typedef`
---@return string?
local function translate_typedef(text)
  local kind, name, body = text:match("^(%a+) ([%w_]+) {(.*)} [%w_]+$")
  local opaque = text:match("^struct ([%w_]+) [%w_]+$")
  local callback = text:match("([%w_]+)%(")
  if name then
    types[name] = name
    return kind == "enum" and translate_enum(name, body) or translate_struct(name, body)
  elseif opaque then
    return block("public struct " .. opaque, {}, "")
  elseif callback then
    local signature, attribute = translate_signature(text)
    is_callback[callback] = true
    local form = "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]\n%spublic unsafe delegate %s;"
    return form:format(attribute, signature)
  end
  local alias = parse_declarators(text)[1]
  types[alias.name] = alias.type
  return nil
end

---@param text string what follows `RPG_API`
---@return string
local function translate_function(text)
  local signature, attribute = translate_signature(text)
  local import = "[DllImport(Library, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]"
  return ("%s\n%spublic static extern %s;"):format(import, attribute, signature)
end

---@param name string
---@param text string
---@return string
local function translate_constant(name, text)
  local value = text:gsub("%(([%l%d_]+)%)", function(cast)
    return types[cast] and "(" .. types[cast] .. ")"
  end)
  value = value:gsub("INT64_MIN", "long.MinValue")
  local other = constants[value:match("RPG_[%u_]+")]
  local type = value:find('^"') and "string" or value:match("%((%l+)%)") or other and other.type or "int"
  constants[name] = { type = type, value = value }
  return ("public const %s %s = %s;"):format(type, name, value)
end

-- ---- Headers ----

---@param name string
---@return string
local function read_header(name)
  for _, folder in ipairs(include_folders) do
    local file <close> = io.open(folder .. "/" .. name)
    if file then
      return file:read("a")
    end
  end
  error(name .. " is in none of the include folders", 0)
end

---@param header string
---@param declarations string[]
local function write_file(header, declarations)
  local name = ("_" .. header:match("([%w_]+)%.h$")):gsub("_(%l)", string.upper)
  local file <close> = assert(io.open(("%s/%s.g.cs"):format(output_folder, name), "wb"))
  assert(file:write(
    ("// <auto-generated> What %s declares, from `./dev dotnet generate`. </auto-generated>\n"):format(header),
    "#pragma warning disable CS1591 // the header is the reference\n",
    "using System;\nusing System.Runtime.InteropServices;\n\n",
    block("namespace RpgRun.Native", declarations, "\n\n"),
    "\n"
  ))
end

---@type table<string, boolean>
local is_translated = {}

---Translates a header, after those that it includes.
---@param header string
local function translate_header(header)
  if is_translated[header] then
    return
  end
  is_translated[header] = true
  local text = read_header(header):gsub("/%*.-%*/", ""):gsub("\\\r?\n", ""):gsub("#ifdef __cplusplus.-#endif", "")
  for included in text:gmatch('#include "(.-)"') do
    translate_header(included)
  end

  local declarations, members = {}, {}
  if header == "rpg/rpg.h" then
    members[1] = translate_constant("HeaderVersion", ("%q"):format(version))
  end
  -- A constant becomes a statement. The semicolons inside braces are hidden while the text is cut into statements.
  text = text:gsub("#define RPG_API", "#"):gsub("#(define RPG_[%u_]+ +[^\r\n]*%S)", "%1;")
  local code = text:gsub("#[^\n]*", ""):gsub("%s+", " "):gsub("%b{}", function(body)
    return (body:gsub(";", "\0"))
  end)
  for statement in code:gmatch(" ?([^;]+);") do
    local first, rest = statement:gsub("\0", ";"):match("^(%S+) (.*)$")
    if first == "typedef" then
      declarations[#declarations + 1] = translate_typedef(rest)
    elseif first == "define" then
      members[#members + 1] = translate_constant(rest:match("^(%S+) (.*)$"))
    else
      assert(first == "RPG_API", "cannot translate: " .. statement)
      members[#members + 1] = translate_function(rest)
    end
  end

  if #members > 0 then
    declarations[#declarations + 1] = block("public static unsafe partial class Api", members, "\n\n")
  end
  if #declarations > 0 then
    write_file(header, declarations)
  end
end

translate_header("rpg/rpg.h")
