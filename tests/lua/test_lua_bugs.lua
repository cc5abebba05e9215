-- Bugs that some releases of Lua 5.4 have, and that no script may meet.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

local function closing(handler)
  return setmetatable({}, { __close = handler })
end

TestLuaBugs = {}

function TestLuaBugs.setUp()
  fixture.world()
end

function TestLuaBugs.test_a_run_that_is_ended_inside_xpcall_reports_its_own_error()
  for _, depth in ipairs({ 0, 300 }) do
    fixture.world()
    local function nest(n)
      if n == 0 then xpcall(rpg.wait, tostring, 100) else nest(n - 1) end
      return n
    end
    rpg.rule("channel", { each = true, run = function()
      local _ <close> = setmetatable({}, { __close = function()
        collectgarbage()
        error("the real mistake")
      end })
      nest(depth)
    end })
    local e = rpg.spawn("e")
    rpg.tick(2)
    e:despawn()
    fixture.reported("script", "the real mistake")
  end
end

function TestLuaBugs.test_runs_that_end_each_other_as_they_close_do_not_use_up_the_stack()
  local crowd, closed = {}, 0
  rpg.rule("link", { each = true, run = function(e)
    local _ <close> = closing(function()
      closed = closed + 1
      if e.data.next then e.data.next:despawn() end
    end)
    rpg.wait(100)
  end })
  for i = 1, 10000 do
    crowd[i] = rpg.spawn("e")
    crowd[i].data.next = crowd[i - 1]
  end
  rpg.tick(2)
  crowd[#crowd]:despawn()
  rpg.tick()
  rpg.errors()
  lu.assertEquals(closed, #crowd)
end

function TestLuaBugs.test_a_loop_with_a_break_and_a_captured_local_closes_its_value()
  for _, last in ipairs({ 1, 9 }) do
    local closed = 0
    for i in ipairs({}), { 1, 2, 3 }, 0, closing(function() closed = closed + 1 end) do
      local _ = function() return i end
      if i == last then break end
    end
    lu.assertEquals(closed, 1)
  end
end

function TestLuaBugs.test_bitwise_operators_in_a_function_with_many_constants()
  local constants = {}
  for i = 1, 257 do
    constants[i] = i .. ".1"
  end
  local head = "local a, K <const> = 2, 9 local _ = { " .. table.concat(constants, ",") .. " } return "
  for text, expected in pairs({
    ["1 ~ (2 or 3)"] = 3, ["1 | (a or 3)"] = 3, ["7 & (a and 6 or 5)"] = 6, ["K | ((a or 3))"] = 11,
    ["(4 + 1) | (a or (1 | (a or 3)))"] = 7, ["~(a or 3) & (7)"] = 5, ["1 | (a or 3) * 2"] = 5,
  }) do
    lu.assertEquals(assert(load(head .. text))(), expected, text)
  end
end

function TestLuaBugs.test_an_upvalue_may_be_indexed_by_a_comparison()
  local words = { [true] = "yes", [false] = "no" }
  local function read(a, b) return words[a < b], words[a + 1 == b], words[not (a > 1 or b < 0)], a > b or words end
  local function write(a, b) words[a < b] = a end
  lu.assertEquals({ read(1, 2) }, { "yes", "yes", "yes", words })
  lu.assertEquals({ read(2, 1) }, { "no", "no", "no", true })
  write(1, 2)
  write(4, 3)
  lu.assertEquals(words, { [true] = 1, [false] = 4 })
end

function TestLuaBugs.test_the_environment_may_be_a_constant()
  lu.assertErrorMsgContains("index a number value", assert(load("local _ENV <const> = 11 X = 'hi'")))
  lu.assertEquals(assert(load("local a, _ENV <const> = 1, { b = 2 } return a + b"))(), 3)
  lu.assertStrContains(select(2, load("local _ENV <const> = nil _ENV = 1")), "const variable")
end

function TestLuaBugs.test_a_chain_of_fields_is_limited_as_other_nesting_is()
  local head = "local t = {} t.x = t "
  lu.assertIsTable(assert(load(head .. "return t" .. (".x"):rep(200)))())
  lu.assertIsTable(assert(load(head .. ("t = t.x "):rep(1000) .. "return t"))())
  lu.assertIsTable(assert(load(head .. ("t = t.x.x.x.x.x.x.x local _ = t.x.x "):rep(150) .. "return t"))())
  for _, link in ipairs({ ".x", "[t]" }) do
    lu.assertStrContains(select(2, load(head .. "return t" .. link:rep(200000) .. ".y.z")), "indexings in a row")
  end
end

function TestLuaBugs.test_errors_in_message_handlers_end()
  local function overflow() return 1 + overflow() end
  local function faulty() return nil .. xpcall(faulty, faulty) end
  lu.assertFalse((xpcall(overflow, overflow)))
  lu.assertFalse((xpcall(error, function() return #nil end)))
  rpg.rule("abyss", { run = faulty })
  rpg.tick()
  lu.assertEquals(#rpg.errors(), 1)
end

function TestLuaBugs.test_utf8_codes_refuses_stray_continuation_bytes()
  local function count(...)
    local characters = 0
    for _ in utf8.codes(...) do characters = characters + 1 end
    return characters
  end
  lu.assertEquals({ count("a\u{e9}\u{20ac}\u{10000}"), count("\u{7fffffff}a", true), count("") }, { 4, 2, 0 })
  for _, text in ipairs({ "\x80a", "a\x80", "\u{e9}\xbfa" }) do
    lu.assertErrorMsgContains("invalid UTF-8 code", count, text)
    lu.assertErrorMsgContains("invalid UTF-8 code", count, text, true)
  end
end
