-- Fails unless the build has just the public names that kept/PART.txt lists, in lines of "group: name name ...".
-- Usage, from the project's root: lua5.4 tests/surface/compare.lua PART ARGUMENT...
package.path = "tests/surface/?.lua"
local surface = require "surface"

local part = arg[1]
local path = "tests/surface/kept/" .. part .. ".txt"

local kept, found = surface.new(), surface.new()
for line in io.lines(path) do
  local group, names = assert(line:match("^(.-): (.*)$"))
  kept:add_matches(group, names, "%S+")
end
require("list_" .. part)(found, table.unpack(arg, 2))

local gone, new = kept:lines_beyond(found), found:lines_beyond(kept)
if #gone > 0 then
  print(("These are kept for good, and the build no longer has them:\n\n%s\n"):format(table.concat(gone, "\n")))
end
if #new > 0 then
  print(("These are new. If they are to be kept for good, add them to %s:\n\n%s"):format(path, table.concat(new, "\n")))
end
os.exit(#gone + #new == 0)
