-- `^` and the math library give the same bits everywhere, and `^` is otherwise Lua's own.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestPowers = {}

function TestPowers.setUp()
  fixture.world()
end

-- For each of these arguments, glibc on a recent x86 is a bit off the correctly rounded result.
function TestPowers.test_results_are_correctly_rounded()
  for _, case in ipairs({
    { "math.sin(88.14188)", 0x1.692ea1204a5fdp-3 },
    { "math.cos(45.79651)", -0x1.ed9bce23b0af5p-3 },
    { "math.tan(36.7747)", -0x1.534a709443d8bp+0 },
    { "math.asin(-0.17976)", -0x1.72291be3b3b63p-3 },
    { "math.acos(0.41876)", 0x1.2382f3e715db3p+0 },
    { "math.atan(0.2305)", 0x1.cff5e39c8799cp-3 },
    { "math.exp(2.58726)", 0x1.a962b287d2d39p+3 },
    { "math.log(1.59673)", 0x1.df30538c6c3dcp-2 },
    { "math.log(1.73576, 2)", 0x1.97549f03110a1p-1 },
    { "math.log(0.85228, 10)", -0x1.1c55bcb4445eap-4 },
    { "34.95209 ^ 1.5", 0x1.9d468af3826dep+7 },
    { "1.5 ^ 53.16447", 0x1.1239d83f42b5dp+31 },
  }) do
    lu.assertEquals(assert(load("return " .. case[1]))(), case[2], case[1])
  end
end

function TestPowers.test_exact_results_are_exact()
  local ten = 10
  for n = 0, 23 do
    lu.assertEquals({ ten ^ n, ten ^ -n, math.log(ten ^ n, 10) }, { tonumber("1e" .. n), tonumber("1e-" .. n), n })
  end
  for n = -1074, 1023 do
    lu.assertEquals(math.log(2 ^ n, 2), n)
  end
  lu.assertEquals({ 81 ^ 0.25, 9 ^ 0.5, 4 ^ 1.5, (-2) ^ 3, "2" ^ "0.5" }, { 3, 3, 8, -8, math.sqrt(2) })
  lu.assertEquals({ 2 ^ 3 ^ 2, -2 ^ 2, 2 ^ -1, 2 ^ #"abc", 1e+2 ^ 3, 3 ^ 2 ^ 0 }, { 512, -4, 0.5, 8, 1e6, 3 })
end

function TestPowers.test_an_error_names_the_operand()
  for text, message in pairs({
    ["local t = {} return t.x ^ 1.5"] = "on a nil value (field 'x')",
    ["local t = {} return 3 ^ t.y"] = "on a nil value (field 'y')",
    ["local x return 2.5 ^ x"] = "on a nil value (local 'x')",
    ["return level ^ 2"] = "on a nil value (global 'level')",
    ["local a = {} return (function() return 2 ^ a end)()"] = "on a table value (upvalue 'a')",
  }) do
    lu.assertErrorMsgEquals("text:1: attempt to perform arithmetic " .. message, assert(load(text, "=text")))
  end
  lu.assertEquals(select(2, load("return 2 ^ )", "=text")), "text:1: unexpected symbol near ')'")
  lu.assertNil(getmetatable(1))
end

function TestPowers.test_a_metamethod_gets_both_operands_and_may_wait()
  local object = setmetatable({}, { __pow = function(base, exponent)
    rpg.wait()
    return { base, exponent }
  end })
  local results
  rpg.rule("raising", { run = function() results = { object ^ 3, 3 ^ object, "3" ^ object } end })
  rpg.tick(5)
  lu.assertEquals(results, { { object, 3 }, { 3, object }, { "3", object } })
end
