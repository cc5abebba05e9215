-- Nothing that a script can see follows addresses, the clock or the history of a table.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestDeterminism = {}

function TestDeterminism.setUp()
  fixture.world()
end

local function keys_of(set, iterate)
  local keys = {}
  for key in (iterate or pairs)(set) do
    keys[#keys + 1] = key
  end
  return keys
end

local function assert_walked_in_order(keys)
  for _ = 1, 10 do
    local rest, set = table.move(keys, 1, #keys, 1, {}), {}
    while #rest > 0 do
      set[table.remove(rest, rpg.random(#rest))] = true
    end
    local walked = keys_of(set)
    lu.assertEquals(#walked, #keys)
    for i, key in ipairs(keys) do
      lu.assertIs(walked[i], key)
    end
  end
end

function TestDeterminism.test_pairs_goes_by_kind_then_value_id_or_age()
  rpg.buff("mark")
  local old_table = {}
  local first, second = rpg.spawn("z"), rpg.spawn("a")
  local buff = second:apply("mark")
  local young_function = function() return buff end
  assert_walked_in_order({
    -math.huge, math.mininteger, math.mininteger + 1, -1, -0.5, 0, 1, 2, 2.5, 10, math.maxinteger - 1, math.maxinteger,
    2.0 ^ 63, math.huge, "", "\0", "10", "2", "Z", "a", "a\0b", "a\0c", "ab", "é", false, true, rpg.world,
    first, second, print, old_table, buff, young_function, {},
  })
end

function TestDeterminism.test_age_holds_when_memory_is_used_again()
  local objects = {}
  for i = 1, 300 do
    for _ = 1, i % 7 do
      objects[i] = {}
    end
    objects[i] = i % 2 == 0 and {} or function() return i end
    if i % 50 == 0 then
      collectgarbage()
    end
  end
  assert_walked_in_order(objects)
end

function TestDeterminism.test_pairs_skips_what_is_removed_and_sees_new_values()
  for _, keys in ipairs({ { 1, 2, 3 }, { "a", "b", "c" } }) do
    local set, seen = { [keys[1]] = 1, [keys[2]] = 2, [keys[3]] = 3 }, {}
    for key, value in pairs(set) do
      seen[#seen + 1] = value
      set[key], set[keys[2]] = nil, nil
      if key == keys[1] then
        set[keys[3]] = false
      end
    end
    lu.assertEquals(seen, { 1, false })
  end
end

function TestDeterminism.test_the_iterator_goes_on_from_any_key()
  local step, set = pairs({ a = 1, b = 2, c = 3 })
  lu.assertEquals({ step(set, "b") }, { "c", 3 })
  lu.assertEquals({ step(set) }, { "a", 1 })
  lu.assertNil(step(set, "c"))
  fixture.raises(function() step(set, "d") end, "not a key")
end

function TestDeterminism.test_pairs_honours_its_metamethod_and_wants_a_table()
  lu.assertEquals(keys_of(setmetatable({}, { __pairs = function() return ipairs({ 7, 8 }) end })), { 1, 2 })
  fixture.raises(function() pairs(nil) end, "table expected")
end

function TestDeterminism.test_next_goes_in_the_order_of_pairs()
  for _, size in ipairs({ 0, 1, 5, 40, 300 }) do
    local mixed = { [-1] = 0, [0] = 0, [1.5] = 0, [true] = 0, [false] = 0, [rpg.world] = 0, [print] = 0 }
    for i = 1, size do
      mixed[i], mixed[i * 1000], mixed["key " .. i], mixed[{}] = i % 7 > 0 or nil, i, i, i
    end
    local expected, walked = keys_of(mixed), keys_of(mixed, function(t) return next, t end)
    lu.assertEquals(#walked, #expected)
    for i, key in ipairs(expected) do
      lu.assertIs(walked[i], key)
      lu.assertIs((next(mixed)), key)
      mixed[key] = nil
    end
    lu.assertNil(next(mixed))
  end
end

function TestDeterminism.test_a_walk_with_next_may_remove_keys_and_may_be_nested()
  local set, visits = {}, 0
  for i = 1, 100 do
    set["key " .. i] = true
  end
  for key in next, set do
    for _ in next, set do
      visits = visits + 1
    end
    set[key] = nil
  end
  lu.assertEquals({ visits, set }, { 5050, {} })
end

function TestDeterminism.test_text_shows_a_serial_in_place_of_an_address()
  local first, second = {}, {}
  local serial = tonumber(tostring(first):match("^table: #(%d+)$"))
  lu.assertEquals(tostring(second), "table: #" .. serial + 1)
  lu.assertEquals(("%s|%%|%p|%3d|%p"):format(first, first, 7, 1),
    ("table: #%d|%%|#%d|  7|(null)"):format(serial, serial))
  lu.assertStrMatches(tostring(print), "function: #%d+")
  lu.assertStrMatches(tostring(ipairs({})), "function: #%d+")
  lu.assertStrMatches(tostring(setmetatable({}, { __name = "Sword" })), "Sword: #%d+")
  lu.assertEquals(("%5s"):format(setmetatable({}, { __tostring = function() return "axe" end })), "  axe")
end

function TestDeterminism.test_sort_is_stable_at_every_length()
  for length = 0, 70 do
    local rows = {}
    for place = 1, length do
      rows[place] = { key = rpg.random(4), place = place }
    end
    table.sort(rows, function(a, b) return a.key < b.key end)
    lu.assertEquals(#rows, length)
    for i = 2, length do
      lu.assertTrue(rows[i - 1].key * 100 + rows[i - 1].place < rows[i].key * 100 + rows[i].place)
    end
  end
end

function TestDeterminism.test_a_sort_that_fails_moves_nothing()
  local list = { 3, 2, 1, "a" }
  fixture.raises(function() table.sort(list) end, "attempt to compare")
  lu.assertEquals(list, { 3, 2, 1, "a" })
end

function TestDeterminism.test_math_random_is_the_generator_of_the_world()
  local function draws(first, second)
    rpg.reset({ seed = 5 })
    return { first(), second(100), first(-3, 3), second(1 << 40) }
  end
  lu.assertEquals(draws(math.random, rpg.random), draws(rpg.random, math.random))
  rpg.reset({ seed = 5 })
  local expected = rpg.random(1 << 40)
  math.randomseed(5)
  math.randomseed()
  lu.assertEquals(math.random(1 << 40), expected)
end

function TestDeterminism.test_less_or_equal_falls_back_on_less_than()
  local ordered = { __lt = function(a, b) return a[1] < b[1] end }
  local one, two = setmetatable({ 1 }, ordered), setmetatable({ 2 }, ordered)
  lu.assertEquals({ one <= two, two <= one, one >= one, one >= two }, { true, false, true, false })
  lu.assertTrue(two <= setmetatable({ 0 }, { __le = function() return true end }))
  function ordered.__le() return false end
  lu.assertFalse(one <= two)
end

function TestDeterminism.test_that_fallback_finds_a_less_than_that_is_added_late()
  local function rank(value) return type(value) == "table" and value[1] or value end
  local ordered = {}
  local one, two = setmetatable({ 1 }, ordered), setmetatable({ 2 }, ordered)
  fixture.raises(function() return one <= two end, "attempt to compare two table values")
  function ordered.__lt(a, b) return rank(a) < rank(b) end
  lu.assertEquals({ one <= two, two <= one, one >= one, one >= two }, { true, false, true, false })
  lu.assertEquals({ two <= 1, two >= 1, 1.5 <= one, { 0 } <= one, "a" <= "b" }, { false, true, false, true, true })
  lu.assertEquals({ next(ordered), next(ordered, "__lt") }, { "__lt" })
end

function TestDeterminism.test_a_nan_shows_no_sign()
  local function texts(nan)
    math.randomseed(nan)
    rpg.rule("fails with " .. rpg.now(), { run = function() error(nan) end })
    rpg.tick()
    return {
      tostring(nan), nan .. "", "" .. nan, (nan or "literal") .. "", (1 .. nan .. 2):sub(2, -2),
      ("%g"):format(nan), ("%f"):format(nan), ("%s"):format(nan), ("%a"):format(nan), string.format(nan),
      table.concat({ nan }), table.concat({ "", "" }, nan), (""):rep(2, nan), string.rep(nan, 1),
      string.sub(nan, 1), string.lower(nan), string.reverse(nan), string.match(nan, ".+"), ("-nan"):match(nan),
      (("x"):gsub("x", nan)), (("x"):gsub("x", { x = nan })), string.char(string.byte(nan, 1, -1)),
      string.pack("z", nan):sub(1, -2), ("nan-"):sub(1, string.len(nan)), ("nan-"):sub(1, utf8.len(nan)),
      nan .. setmetatable({}, { __concat = tostring }), rpg.errors()[1].message:match("(%S+)\n"),
    }, string.pack(">df", nan, nan), math.random(0)
  end
  local shown, packed, drawn = texts(0 / 0)
  lu.assertEquals(table.concat(shown, " "), ("nan"):rep(#shown, " "))
  lu.assertEquals(packed, "\x7f\xf8\0\0\0\0\0\0\x7f\xc0\0\0")
  lu.assertEquals({ texts(-(0 / 0)) }, { shown, packed, drawn })
end

function TestDeterminism.test_a_nan_is_saved_without_its_sign()
  local hero = rpg.spawn("hero")
  local function saved(nan)
    hero.data.odd = nan
    return { rpg.checksum(), rpg.save() }
  end
  lu.assertEquals(saved(0 / 0), saved(-(0 / 0)))
end

function TestDeterminism.test_that_fallback_is_saved()
  local hero = rpg.spawn("hero")
  rpg.checksum() -- ends the loading
  hero.data.rank = setmetatable({}, { __lt = rawequal })
  rpg.load(rpg.save())
  lu.assertEquals({ hero.data.rank <= {}, hero.data.rank <= hero.data.rank }, { true, false })
end

function TestDeterminism.test_the_first_key_is_the_least_however_the_table_changes()
  local set = {}
  local function key()
    local n = math.random(300)
    return n % 2 == 0 and n or "k" .. n
  end
  local additions = {
    function() set[key()] = true end,
    function() rawset(set, key(), true) end,
    function() table.move({ true }, 1, 1, math.random(300), set) end,
    function() set[key()] = true; setmetatable({}, set) end,
  }
  for _ = 1, 40 do
    for _ = 1, 100 do additions[1]() end
    for round = 1, 60 do
      local least = pairs(set)(set)
      lu.assertEquals(next(set), least)
      if least then set[least] = nil end
      if round % 16 == 0 then additions[math.random(#additions)]() end
    end
  end
end
