-- Writes the blocks of a page of the manual to files: its C blocks together make one program.
--
--   lua extract_samples.lua PAGE
local page = assert(io.open((...))):read("*a")

for language, name in pairs({ c = "samples.c", lua = "rules.lua", text = "printed.txt" }) do
  local file = assert(io.open(name, "w"))
  for block in page:gmatch("\n```" .. language .. "\n(.-\n)```") do
    file:write(block)
  end
  assert(file:close())
end
