-- Joins the C blocks of the manual's pages into one file, whose functions manual.c calls.
--
--   lua extract_samples.lua OUTPUT PAGE...
local output = assert(io.open(arg[1], "w"))
output:write('#include "manual.h"\n#define main first_program\n')
for i = 2, #arg do
  local path = arg[i]
  local page = assert(io.open(path)):read("a")
  for start, block in page:gmatch("\n```c\n()(.-\n)```") do
    local _, lines_before = page:sub(1, start - 1):gsub("\n", "")
    output:write(("#line %d %q\n"):format(lines_before + 1, path), block)
  end
end
assert(output:close())
