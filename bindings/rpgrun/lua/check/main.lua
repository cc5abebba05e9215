-- The main script of `rpgrun check`: loads some files in one world, and notes what is wrong with them.

---@class CheckHost
---@field paths string[]
---@field operations string[] those of modifiers
---@field own_script fun(name: string): function
---@field compile fun(path: string): function
---@field texts fun(): table<string, string> the Lua files that have been loaded, by path
---@field note fun(severity: "error"|"warning", place: string?, message: string)
---@field place fun(): string the line of the content that is running
---@field span fun(callback: function): string, integer, integer its file, and its first and last line
---@field trial fun(define: function, name: any, options: any): string? its error; nothing is defined
---@field is_in_script fun(): boolean false in a hook
---@field metatable fun(value: any): table?
---@field limit fun(on_overrun?: fun(instructions: integer)) counts the script's instructions from now on, or stops
---@field inspect_strings fun(path: string, options?: table): table<string, Set>, SheetProblem[] as `rpg.strings`
---@field sheet_update? SheetUpdate for `rpgrun strings`
local host = ...

local options = host.own_script("check/options")()
local strings = host.own_script("check/strings")(host) -- first, so that the loader forgives its functions too
local loader = host.own_script("check/loader")(host, options)
local sources = host.own_script("check/sources")(host)

local IGNORE = "%-%- check: ignore%f[%W]"

--- Compiling a file is what adds it to the texts.
---@param path string
---@return boolean
local function is_ignored(path)
  pcall(host.compile, path)
  return (host.texts()[path] or ""):find("^" .. IGNORE) ~= nil
end

for _, path in ipairs(host.paths) do
  if not is_ignored(path) then
    loader.load(path)
  end
end

if host.sheet_update then
  strings.update_sheet(loader)
  return
end

local ignored_places = {}
for path, text in pairs(host.texts()) do
  sources.scan(path, text:find("^" .. IGNORE) and "" or text)
  local number = 0
  for line in text:gmatch("[^\n]*") do
    number = number + 1
    ignored_places[path .. ":" .. number] = line:find(IGNORE)
  end
end

local note = host.note
function host.note(severity, place, message)
  if not ignored_places[place] then
    note(severity, place, message)
  end
end
host.own_script("check/warnings")(host, loader, sources, options)
strings.warn_of_missing(loader)
