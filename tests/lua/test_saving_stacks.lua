-- Runs that wait in the rarest places: in metamethods that the library calls, and while variables are being closed.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local note = fixture.note

local function slowly(...)
  rpg.wait()
  return ...
end

local function closer(name, failure)
  return setmetatable({}, { __close = function(_, why)
    note("closing", name, slowly(why))
    if failure then
      error(failure, 0)
    end
  end })
end

--- Plays `run` twice, the second time with a save and a load after each tick. Both must log `...`.
local function logs(run, ...)
  for _, loads in ipairs({ false, true }) do
    fixture.start()
    local is_done = false
    rpg.rule("scene", { run = function()
      note("begun")
      run()
      is_done = true
    end })
    while not is_done do
      lu.assertTrue(rpg.now() < 400)
      rpg.tick()
      if loads then
        local checksum = rpg.checksum()
        rpg.load((rpg.save()))
        lu.assertEquals(rpg.checksum(), checksum)
      end
    end
    fixture.noted("begun", ...)
  end
end

TestRarePlaces = {}

function TestRarePlaces.test_in_pairs()
  local bag = setmetatable({}, { __pairs = function() return slowly(next, { "a" }, nil, "spare") end })
  logs(function()
    for key, value in pairs(bag) do
      note(key, value)
    end
    note(select("#", pcall(pairs, bag)))
  end, "1 a", "4")
end

function TestRarePlaces.test_in_a_power_of_a_number()
  local exponent = setmetatable({}, { __pow = function(base) return slowly(base * 10, "spare") end })
  logs(function() note(1 + 2 ^ exponent, 3 ^ exponent) end, "21 30")
end

function TestRarePlaces.test_in_less_than_on_behalf_of_less_or_equal()
  local Rank = { __lt = function(a, b) return slowly(a[1] < b[1]) end }
  local low, high = setmetatable({ 1 }, Rank), setmetatable({ 2 }, Rank)
  logs(function() note(low <= high, high <= low, low >= low) end, "true false true")
end

function TestRarePlaces.test_in_a_less_than_that_came_after_setmetatable()
  logs(function()
    local Rank = {}
    local low, high = setmetatable({ 1 }, Rank), setmetatable({ 2 }, Rank)
    function Rank.__lt(a, b) return slowly(a[1] < b[1]) end
    note(low <= high, high <= low, low >= low)
  end, "true false true")
end

function TestRarePlaces.test_in_each_close_that_an_error_sets_off()
  logs(function()
    local _ <close> = closer("outside")
    note(pcall(function()
      local _ <close> = closer("outer")
      for _ in next, { 1 }, nil, closer("loop") do
        local _ <close> = closer("inner")
        error("boom", 0)
      end
    end))
  end, "closing inner boom", "closing loop boom", "closing outer boom", "false boom", "closing outside nil")
end

function TestRarePlaces.test_a_handler_sees_each_error_once()
  logs(function()
    note(xpcall(function()
      local _ <close> = closer("outer")
      local _ <close> = closer("inner", "second")
      error("first", 0)
    end, function(why) return why .. "!" end))
  end, "closing inner first!", "closing outer second!", "false second!")
end

function TestRarePlaces.test_in_a_close_with_varargs_for_an_error_that_is_nil()
  local counter = setmetatable({}, { __close = function(...) note(select("#", slowly(...))) end })
  logs(function()
    note(pcall(pcall, function()
      local _ <close> = counter
      error()
    end))
  end, "2", "true false nil")
end

function TestRarePlaces.test_with_hundreds_of_variables_left_to_close()
  local function descend(depth, closed)
    local _ <close> = setmetatable({}, { __close = function()
      closed[#closed + 1] = depth % 100 == 0 and slowly(depth) or depth
    end })
    if depth == 300 then
      error("bottom", 0)
    end
    descend(depth + 1, closed)
  end
  logs(function()
    local closed = {}
    note(pcall(descend, 1, closed))
    note(#closed, closed[1], closed[150], closed[300])
  end, "false bottom", "300 300 151 1")
end

function TestRarePlaces.test_in_a_close_of_a_return_of_many_values()
  local function bytes(count)
    local _ <close> = closer("first")
    local _ <close> = closer("second")
    return (("a"):rep(count - 1) .. "z"):byte(1, -1)
  end
  -- Past 65,535 slots, Lua's list of variables to close needs links in between.
  for _, count in ipairs({ 250, 251, 252, 253, 254, 70000 }) do
    logs(function()
      local all = { bytes(count) }
      note(#all, all[1], all[count])
    end, "closing second nil", "closing first nil", count .. " 97 122")
  end
end

function TestRarePlaces.test_with_variables_to_close_that_lie_far_apart()
  local function hold(...)
    local _ <close> = closer("far")
    note(select("#", ...))
  end
  logs(function()
    local _ <close> = closer("near")
    hold(("a"):rep(70000):byte(1, -1))
  end, "70000", "closing far nil", "closing near nil")
end
