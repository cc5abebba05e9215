-- Scripts are compiled with a countdown written into them. It must change no meaning, and miss no loop.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestBudgetChecks = {}

function TestBudgetChecks.setUp()
  fixture.world()
end

function TestBudgetChecks.test_awkward_programs_keep_their_meaning()
  for expected, text in ipairs({
    "return 1",
    "local n = 0 while n < 2 do n = n + 1 end return n -- the last line is a comment",
    "local s = [==[ do ]] end ]=] ]==] return #s // 5",
    "--[[ function( ]] --[=[ end\n]=] return 4 --[ end",
    "local s = 'do \\' end' .. \"\\\\\" return #s - 4",
    "local n = 0 repeat local done = n == 5 n = n + 1 until done return n",
    "local n = 0 for i = 1, 9 do if i > 7 then goto continue end local one = 1 n = n + one ::continue:: end return n",
    "local n = 0 ::a:: ::b:: ; n = n + 1 if n < 8 then goto b end return n",
    "local n <const> = 0x1p3 local m = 1e+0 return math.tointeger(n + m)",
    "local t = { f = function(...) return select('#', ...) end } local n = t.f(1, 2) ;(t.f)() return n * 5",
    "local n = 0 while (function() return n < 11 end)() do n = n + 1 end return n",
    "repeat return 12 until false",
    "local _ENV = { x = 13 } return x",
    "if false then return 0 elseif nil then return 0 else do return 14 end end",
    "local t = { ['end'] = 15, do_ = 1 } function t.get(self) return self['end'] end return t:get()",
    "local n = 16 --\rreturn n",
    "local n = 0 " .. ("if n >= 0 then n = n + 1 end "):rep(170) .. "return n // 10",
    ("do "):rep(150) .. "return 18 " .. ("end "):rep(150),
    "local t = { 1; x = 2; (3); f = function() local n = 0; n = n + 19; return n; end; } ; ; return t.f();",
  }) do
    lu.assertEquals(assert(load(text))(), expected, text)
  end
end

function TestBudgetChecks.test_a_function_keeps_all_its_locals()
  local crowded = ("local _ "):rep(199) .. "local n = 0 "
  lu.assertEquals(assert(load(crowded .. "repeat n = n + 1 until n == 3 return n"))(), 3)
  lu.assertEquals(assert(load("local n = 0 " .. ("do n = n + 1 end "):rep(33000) .. "return n"))(), 33000)
  rpg.rule("crowded", { run = assert(load(crowded .. "while true do end")) })
  rpg.tick()
  fixture.reported("budget", "crowded")
end

function TestBudgetChecks.test_a_chunk_keeps_its_arguments_its_environment_and_its_lines()
  local environment = {}
  local chunk = assert(load("x = (x or 0) + select('#', ...)", "chunk", "t", environment))
  environment.select = select
  chunk(1, 2)
  chunk(nil)
  lu.assertEquals(environment.x, 3)
  lu.assertErrorMsgContains("_ENV", assert(load("return x", "chunk", "t", nil)))
  lu.assertErrorMsgEquals("lines:4: here",
    assert(load("for _ = 1, 2 do\nif true then\n\nerror('here') end end", "=lines")))
  lu.assertErrorMsgEquals("lines:2: last", assert(load("local _ <close> = ...\nlocal _\n-- no code\n", "=lines")),
    setmetatable({}, { __close = function() error("last", 2) end }))
end

function TestBudgetChecks.test_what_is_no_program_gets_luas_own_message()
  for text, message in pairs({
    ["end, function()"] = "<eof> expected near 'end'",
    ["return 1 end return function()"] = "<eof> expected near 'end'",
    ["if true then while x y = 1 end"] = "'do' expected near 'y'",
    ["local x = if"] = "unexpected symbol near 'if'",
    ["do"] = "'end' expected near <eof>",
    ["x = 'open"] = "unfinished string near <eof>",
    ["--[[ open"] = "unfinished long comment (starting at line 1) near '<eof>'",
  }) do
    local chunk, problem = load(text, "=text")
    lu.assertNil(chunk, text)
    lu.assertEquals(problem:gsub("'<eof>'", "<eof>"), "text:1: " .. message:gsub("'<eof>'", "<eof>"))
  end
  lu.assertNil(load(("do "):rep(1000) .. ("end "):rep(1000)))
end

function TestBudgetChecks.test_a_script_cannot_name_the_countdown()
  for _, text in ipairs({ "_RPG_LEFT = 1e18", "local _RPG_PAY = print" }) do
    lu.assertStrContains(select(2, load(text)), "reserved")
  end
  lu.assertEquals(assert(load("return '_RPG_LEFT' -- _RPG_PAY"))(), "_RPG_LEFT")
end

function TestBudgetChecks.test_load_takes_a_reader()
  local pieces = { "local n = 0 whi", "le n < ", 3, " do n = n + 1 end return n" }
  lu.assertEquals(assert(load(function() return table.remove(pieces, 1) end))(), 3)
  lu.assertStrContains(select(2, load(function() return {} end)), "must return a string")
  lu.assertStrContains(select(2, load(function() error("dry") end)), "dry")
  lu.assertStrContains(select(2, load("return 1", "chunk", "b")), "attempt to load a text chunk")
end

function TestBudgetChecks.test_a_readers_bytes_are_charged_once()
  local pieces, chunk = { (" "):rep(6000000) }, nil
  rpg.rule("reading", { run = function() chunk = load(function() return table.remove(pieces) end) end })
  rpg.tick()
  lu.assertIsFunction(chunk)
end

function TestBudgetChecks.test_every_way_to_go_round_is_counted()
  for _, text in ipairs({
    "while true do end",
    "repeat until false",
    "for _ = 1, math.huge do end",
    "for _ in math.abs, 1 do end",
    "::top:: goto top",
    "::top:: (math.abs)(1) goto top",
    "do goto middle end ::top:: ::middle:: ; do goto top end",
    "local function again() return again() end again()",
    "local chunk = load('for _ = 1, 100 do end') while true do chunk() end",
  }) do
    fixture.world()
    rpg.rule("round", { run = assert(load(text)) })
    rpg.tick()
    fixture.reported("budget", "round")
  end
end

-- Each round runs 2,000 instructions, so a budget is 5,000 rounds.
function TestBudgetChecks.test_a_long_round_costs_its_length_wherever_it_is_written()
  local long = "(" .. ("n + "):rep(2000) .. "n)"
  for _, text in ipairs({
    "while true do count() n = LONG * 0 end",
    "while LONG == 0 do count() end",
    "repeat count() until LONG ~= 0",
    "while true do if n > 0 then count() elseif LONG == 0 then count() end end",
    "while true do if n > 0 then return end n = LONG count() end",
    "::top:: (count)(LONG) goto top",
  }) do
    fixture.world()
    local rounds = 0
    local chunk = assert(load("local count, n = ..., 0 " .. text:gsub("LONG", long)))
    rpg.rule("long", { run = function() chunk(function() rounds = rounds + 1 end) end })
    rpg.tick()
    fixture.reported("budget", "long")
    lu.assertTrue(rounds > 2500 and rounds < 10000, text .. ": " .. rounds)
  end
end

function TestBudgetChecks.test_what_a_branch_or_a_round_skips_is_not_charged()
  for _, text in ipairs({
    "for _ = 1, 100000 do (function() if n >= 0 then n = n + 1 return end LONG end)() end",
    "for _ = 1, 100000 do (function() if n >= 0 then n = n + 1; return; end; LONG end)() end",
    "repeat n = n + 1 until n == 100000 LONG",
    "repeat n = n + 1 until n == 100000; LONG",
  }) do
    for _, statement in ipairs({ "n = n + 0 ", "n = n + 0; " }) do
      fixture.world()
      local chunk = assert(load("local n = 0 " .. text:gsub("LONG", statement:rep(2000)) .. " return n"))
      local rounds
      rpg.rule("honest", { run = function() rounds = chunk() end })
      rpg.tick()
      lu.assertEquals(rounds, 100000, text)
    end
  end
end

-- Guards move the instructions after them, and so each jump, scope and line.
function TestBudgetChecks.test_guarded_operators_keep_their_meaning()
  local long = ("n = n .. i .. '' "):rep(100)
  for text, expected in pairs({
    ["local n = '' for i = 1, 2 do " .. long .. " end return #n"] = 200,
    ["local n = '' for i in ipairs({ 1, 2, 3 }) do if i ~= 2 then " .. long .. " end end return #n"] = 200,
    ["local n = '' for i = 1, 0 do " .. long .. " end ::a:: n = n .. 1 if #n < 3 then goto a end return n"] = "111",
    ["local a, b = 1, 2.0 return a .. (b or 'x') .. (nil or 'y') .. -0.0"] = "12.0y-0.0",
    ["return math.mininteger .. ' ' .. 0"] = "-9223372036854775808 0",
    ["return 1 .. setmetatable({}, { __concat = math.type })"] = "integer",
    ["local n = '' for i = 1, 2 do " .. ("n = i .. i "):rep(14000) .. " end return n"] = "22",
  }) do
    lu.assertEquals(assert(load(text))(), expected)
  end
  lu.assertErrorMsgEquals("lines:503: attempt to concatenate a nil value (local 'missing')",
    assert(load("local n, i = '', 1\n" .. long .. ("\n"):rep(300) .. ("n = i .. i\n"):rep(200)
      .. "local missing\nreturn i .. missing", "=lines")))
end
