-- Plays examples/luajit in plain LuaJIT, in LÖVE's place. The argument is its build folder.
local folder = ...
local ffi = require "ffi"
package.path = folder .. "/?.lua"

local shown
local love = { filesystem = {}, graphics = {} }
package.loaded.love = love
function love.filesystem.read(name)
  return assert(io.open(folder .. "/" .. name)):read("*a")
end
function love.graphics.print(text)
  shown = text
end

local function play(frames, expected)
  for _ = 1, frames do
    love.update(1 / 144)
    love.draw()
  end
  assert(shown:find(expected, 1, true), shown)
end

require "main"
love.load()
play(144, "Life: 100.0. You hear: silence.")
love.keypressed("space")
play(144, "Life: 88.0. You hear: crackle.")
play(3 * 144, "Life: 70.0.")

-- Every function that is declared is in the library, and every definition has the library's size.
local library, functions, definitions = ffi.load(os.getenv("RPG_LIBRARY")), 0, 0
for line in require("rpg_declarations"):gmatch("[^\n]+") do
  local name = not line:find("^typedef") and line:match("^%w[%w_ ]* %*?(rpg_[%w_]+)%(")
  if name then
    functions = functions + 1
    local found = library[name]
    if name:find("^rpg_default_") then
      definitions = definitions + 1
      assert(found().size == ffi.sizeof(found()), name)
    end
  end
end
assert(functions > 150 and definitions > 20, functions .. " functions, " .. definitions .. " definitions")
assert(not pcall(function()
  ffi.cdef("int lua_setiuservalue(void *, int, int);")
  return library.lua_setiuservalue
end), "Lua 5.4's symbols are exported")
