-- check: ignore (a LuaJIT program, not content)
-- A LÖVE game that drives the engine through LuaJIT's FFI. It polls, so C never calls back into it.
local love = require "love"
local ffi = require "ffi"
ffi.cdef((require "rpg_declarations"))
local C = ffi.load(os.getenv("RPG_LIBRARY") or "rpg")

local runtime, world, troll, hp
local last_sound = "silence"
local number, notices = ffi.new("double[1]"), ffi.new("rpg_notice_list")

---@param status integer
local function check(status)
  if status >= C.RPG_ERROR_ARGUMENT then
    error(ffi.string(C.rpg_error_message(world)), 2)
  end
end

function love.load()
  local created = ffi.new("rpg_runtime *[1]")
  check(C.rpg_runtime_create(nil, created))
  runtime = ffi.gc(created[0], C.rpg_runtime_destroy)
  world = C.rpg_runtime_world(runtime)

  local rules = love.filesystem.read("rules.lua") -- which also works inside a .love archive
  check(C.rpg_runtime_start_text(runtime, "rules.lua", ffi.new("rpg_bytes", rules, #rules)))
  troll, hp = C.rpg_find_entity(world, "troll"), C.rpg_intern(world, "hp")
  check(C.rpg_subscribe(world, C.RPG_NOTICE_EVENT, C.rpg_intern(world, "sound")))
end

---@param key string
function love.keypressed(key)
  if key == "space" then
    check(C.rpg_apply(world, troll, C.rpg_intern(world, "burning"), nil, nil))
  end
end

---@param seconds number
function love.update(seconds)
  check(C.rpg_runtime_advance(runtime, seconds, nil))
  check(C.rpg_poll(world, notices))
  for i = 1, tonumber(notices.count) do
    local fields = notices.items[i - 1].event.fields
    last_sound = ffi.string(C.rpg_find_field(fields, C.rpg_intern(world, "name")).text)
  end
end

function love.draw()
  check(C.rpg_get_double(world, troll, hp, number))
  love.graphics.print(("Space sets the troll on fire. Life: %.1f. You hear: %s."):format(number[0], last_sound), 20, 20)
end
