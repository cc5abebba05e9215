-- Calls the sandbox's own string, table and math functions and Lua's with the same random arguments.
local stock_string, stock_table, stock_math, stock_power = ...
local random = math.random

local function pick(choices)
  return choices[random(#choices)]
end

local function joined(choices, most)
  local parts = {}
  for i = 1, random(0, most) do
    parts[i] = pick(choices)
  end
  return stock_table.concat(parts)
end

--- Results as text. Errors are worded alike up to the first number or "in", and name no place.
local function outcome(ok, ...)
  if not ok then
    return "error: " .. stock_string.match(stock_string.gsub(..., "^.-:%d+: ", ""), "^%a+ ?%a*")
  end
  local results = stock_table.pack(...)
  for i = 1, results.n do
    results[i] = stock_string.format("%q", results[i])
  end
  return stock_table.concat(results, ",")
end

local function agree(name, ours, theirs, ...)
  local got, expected = outcome(pcall(ours, ...)), outcome(pcall(theirs, ...))
  if got ~= expected then
    error(stock_string.format("%s(%s) gave %s, not %s", name, outcome(true, ...), got, expected))
  end
end

local function agree_on_string(name, ...)
  agree(name, string[name], stock_string[name], ...)
end

local function all_matches(gmatch)
  return function(...)
    local matches = {}
    for first, second in gmatch(...) do
      matches[#matches + 1] = outcome(true, first, second)
    end
    return stock_table.concat(matches, ";")
  end
end

local function with_replacer(gsub)
  return function(subject, pattern)
    local by_function = gsub(subject, pattern, function(first, second) return first ~= "a" and (second or 7) end)
    return by_function, gsub(subject, pattern, { a = "A", b = false, [1] = 1.5, ab = true })
  end
end

local subject_parts = { "a", "a", "a", "b", "b", "ab", "(", ")", " ", "1", "Z", "-", "]", "^", "%", "\0", "\xe9", "." }
local pattern_parts = {
  "a", "a", "b", "b", ".", ".", "*", "*", "+", "-", "?", "(", ")", "()", "(a*)", "(.)", "(.-)", "%1", "%2", "%0",
  "^", "$", "%a", "%A", "%d", "%s", "%w", "%p", "%%", "%.", "%", "[", "]", "[^", "[ab]", "[^a]", "[a-z]", "[%a-]",
  "[]]", "[a-]", "[%]]", "[1-%]", "%b()", "%baa", "%b", "%f[a]", "%f[%W]", "%f[^%z]", "%f", "\0", "\xe9", " ",
}
local replacement_parts = { "x", "x", "%0", "%1", "%1", "%2", "%%", "%", "" }

for _ = 1, 30000 do
  local subject, pattern = joined(subject_parts, 10), joined(pattern_parts, 5)
  local start = pick({ 1, 1, 1, 0, 2, -1, -3, #subject + 1, #subject + 2, math.mininteger, math.maxinteger })
  agree_on_string("find", subject, pattern, start)
  agree_on_string("find", subject, joined(subject_parts, 2), start, true)
  agree_on_string("match", subject, pattern, start)
  agree_on_string("gsub", subject, pattern, joined(replacement_parts, 3), pick({ 99, 99, 2, 1, 0, -1 }))
  agree("gsub", with_replacer(string.gsub), with_replacer(stock_string.gsub), subject, pattern)
  agree("gmatch", all_matches(string.gmatch), all_matches(stock_string.gmatch), subject, pattern, start)
end

local every_byte = ""
for byte = 0, 255 do
  every_byte = every_byte .. stock_string.char(byte)
end
for name in stock_string.gmatch(every_byte, "[^bf]") do
  agree_on_string("gsub", every_byte, "%" .. name, "")
  agree_on_string("gsub", every_byte, "[^%" .. name .. "]", "")
end
agree_on_string("lower", every_byte)
agree_on_string("upper", every_byte)
for _, captures in ipairs({ 32, 33 }) do
  agree_on_string("match", every_byte, stock_string.rep("(.)", captures))
end
for count = -1, 20 do
  agree_on_string("rep", joined(subject_parts, 3), count, joined(subject_parts, 2))
end

--- The function's results on a list, and the list afterwards.
local function on_list(action)
  return function(length, ...)
    local list = { stock_table.unpack({ "d", "b", "e", "a", "c" }, 1, length) }
    return outcome(true, action(list, ...)), stock_table.unpack(list, -1, 8)
  end
end

local function agree_on_list(name, ...)
  agree(name, on_list(table[name]), on_list(stock_table[name]), ...)
end

for length = 0, 5 do
  for name in pairs(stock_table) do
    if name ~= "pack" then
      agree_on_list(name, length)
    end
  end
  agree_on_list("insert", length, "x")
  agree_on_list("insert", length, 1, "x", "y")
  for first = -1, 7 do
    agree_on_list("insert", length, first, "x")
    agree_on_list("remove", length, first)
    agree_on_list("concat", length, "-", first)
    agree_on_list("unpack", length, first)
    for last = -1, 7 do
      agree_on_list("concat", length, "-", first, last)
      agree_on_list("unpack", length, first, last)
    end
  end
end

agree_on_string("rep", "ab", math.maxinteger)
agree_on_string("pack", "<i2z", 258, "a")
agree_on_string("packsize", "<i2i8")
agree_on_string("unpack", "<i2z", "\2\1a\0")
agree("insert", table.insert, stock_table.insert, 5, "x")

-- The C library's own results are not all correctly rounded, but its zeros and infinities are fixed.
local function agree_nearly(name, got, expected, x, y)
  local is_near = got == expected and 1 / got == 1 / expected or got ~= got and expected ~= expected
    or expected ~= 0 and math.abs(got - expected) < math.abs(expected) * 2 ^ -50
  assert(is_near, ("%s(%a, %a) is %a, not %a"):format(name, x, y, got, expected))
end

local numbers = { 0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 10, 1e20, 1e308, -1e308, math.huge, -math.huge, 0 / 0 }
for _ = 1, 60 do
  numbers[#numbers + 1] = (random() - 0.5) * 2 ^ pick({ 1, random(-8, 12), random(-400, 400) })
end
for _, x in ipairs(numbers) do
  for _, name in ipairs({ "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log" }) do
    agree_nearly(name, math[name](x), stock_math[name](x), x, 0)
  end
  for _, y in ipairs(numbers) do
    agree_nearly("atan", math.atan(x, y), stock_math.atan(x, y), x, y)
    agree_nearly("log", math.log(x, y), stock_math.log(x, y), x, y)
    agree_nearly("power", x ^ y, stock_power(x, y), x, y)
  end
end
