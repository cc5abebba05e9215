-- The main script of `rpgrun check`: loads some files in one world, and notes what is wrong with them.

---@class CheckHost
---@field paths string[]
---@field own_script fun(name: string): function
---@field compile fun(path: string): function
---@field texts fun(): table<string, string> the Lua files that have been loaded, by path
---@field note fun(severity: "error"|"warning", place: string, message: string)
---@field place fun(): string the line of the content that is running
---@field span fun(callback: function): string, integer, integer its file, and its first and last line
---@field trial fun(define: function, name: any, options: any): string? its error; nothing is defined
---@field nearest fun(word: string, candidates: string[]): string?
local host = ...

local loader = host.own_script("check/loader")(host)
local sources = host.own_script("check/sources")()

for _, path in ipairs(host.paths) do
  loader.load(path)
end
for path, text in pairs(host.texts()) do
  sources.scan(path, text)
end
host.own_script("check/warnings")(host, loader, sources)
