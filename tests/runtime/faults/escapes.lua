-- Each way round the instruction count ends in a report, and the world goes on. The budget is 500,000.
local cases = require "cases"

local spin, closing = cases.spin, cases.closing
local rounds = 0

local function forever(action, ...)
  while true do
    rounds = rounds + 1
    action(...)
  end
end

local function endless_list()
  return setmetatable({}, { __len = function() return math.maxinteger - 1 end, __index = type })
end

local function megabyte(byte)
  return byte:rep(1 << 20)
end

local function numbers(count)
  local list = {}
  for i = 1, count do
    list[i] = i
  end
  return list
end

local function inherited(metamethod, depth)
  local heir = metamethod == "__call" and type or {}
  for _ = 1, depth do
    heir = setmetatable({}, { [metamethod] = heir })
  end
  return heir
end

local function colliding(key)
  local set = {}
  for i = 1, 2000 do set[key(i)] = true end
  return set, key(2001)
end

local function read(from, key) return from[key] end
local function pass(_, ...) return ... end

local emptied

local escapes = {
  a_loop = spin,
  pcall = function() forever(pcall, spin) end,
  an_xpcall_handler = function() forever(xpcall, spin, spin) end,
  the_handler_of_an_ordinary_error = function() forever(xpcall, error, spin) end,
  close = function()
    local _ <close> = closing(spin)
    spin()
  end,
  close_handlers_that_multiply = function()
    local function multiply()
      local _ <close> = closing(multiply)
      local _ <close> = closing(multiply)
      spin()
    end
    pcall(multiply)
  end,
  the_tostring_of_an_error = function() error(setmetatable({}, { __tostring = spin })) end,
  a_load_reader = function() forever(load, spin) end,
  a_load_reader_in_c = function() load(math.random) end,
  compiling = function() forever(load, megabyte(" ")) end,
  requiring_what_is_missing = function() forever(pcall, require, "missing") end,
  collecting = function() forever(collectgarbage) end,

  backtracking = function() ("a"):rep(60):find(("a*"):rep(30) .. "b") end,
  lazy_backtracking = function() ("a"):rep(60):match(("a-"):rep(30) .. "b") end,
  gmatch = function() ("a"):rep(40):gmatch(("a?"):rep(40) .. ("a"):rep(40) .. "b")() end,
  gsub = function() megabyte("a"):gsub("a*b", "") end,
  a_balance = function() megabyte("("):find("%b()") end,
  a_large_set = function() megabyte("a"):find("[" .. megabyte("b") .. "]") end,
  a_frontier = function() megabyte("a"):find("%f[" .. megabyte("b") .. "]") end,
  a_back_reference = function() megabyte("a"):find("(a*)%1b") end,
  a_plain_find = function() megabyte("aaaa"):find(megabyte("a") .. "b", 1, true) end,
  an_empty_replacement = function() megabyte("a"):gsub("", megabyte("%0")) end,

  repeating_nothing = function() (""):rep(math.maxinteger) end,
  repeating = function() forever(string.rep, "x", 1 << 24) end,
  upper = function() forever(string.upper, megabyte("a")) end,
  reverse = function() forever(string.reverse, megabyte("a")) end,
  sub = function() forever(string.sub, megabyte("a"), 2) end,
  byte = function() forever(string.byte, megabyte("a"), 1, 1 << 19) end,
  format = function() forever(string.format, "%.1s", megabyte("a")) end,
  packsize = function() forever(string.packsize, megabyte(" ")) end,
  tonumber = function() forever(tonumber, megabyte(" ")) end,
  utf8_len = function() forever(utf8.len, megabyte("a")) end,
  utf8_offset = function() forever(utf8.offset, megabyte("a"), 1 << 20) end,
  utf8_codepoint = function() forever(utf8.codepoint, megabyte("a"), 1, 1 << 19) end,

  move = function() table.move({}, 1, math.maxinteger - 1, 2) end,
  insert = function() table.insert(endless_list(), 1, true) end,
  remove = function() table.remove(endless_list(), 1) end,
  concat = function() table.concat(endless_list()) end,
  unpack = function() forever(table.unpack, {}, 1, 1 << 19) end,
  sort = function() table.sort(endless_list()) end,
  a_sort_comparison_in_c = function() forever(table.sort, numbers(2000), rawequal) end,
  pairs = function() forever(pairs, numbers(20000)) end,

  concatenation = function() forever(function(text) return text .. text end, megabyte("a")) end,
  arithmetic_on_text = function() forever(function(text) return text + 1 end, megabyte(" ") .. "1") end,
  next_on_an_emptied_table = function() forever(function() emptied[1] = 1; emptied[1] = nil; next(emptied) end) end,
  pairs_on_an_emptied_table = function() forever(pairs, emptied) end,
  next_on_a_changing_table = function()
    local set = {}
    for i = 1, 1000 do set["key" .. i] = true end
    forever(function() set.new = true; set.new = nil; return next(set) end)
  end,
  rehashing = function()
    local set = {}
    for i = 1, 1023 do set[i + 0.5] = true end
    forever(function() for i = rounds * 4, rounds * 4 + 3 do set[-i] = true; set[-i] = nil end return set end)
  end,
  writing_floats = function() forever(table.concat, { math.pi, table.unpack(numbers(20)) }) end,
  writing_long_numbers = function() forever(string.format, "%99.99f", 1e308) end,
  quoting = function() forever(string.format, "%q", ("\1"):rep(100)) end,
  compiling_little = function() forever(load, "return") end,
  a_nameless_complaint = function() forever(pcall, string.rep) end,
  utf8_codes = function() forever(utf8.codes(""), megabyte("\x80"), 1) end,
  a_huge_name = function() forever(pcall, rpg.entities, megabyte("a")) end,
  a_huge_field_name = function() forever(pcall, function(name) return rpg.world[name] end, megabyte("a")) end,
  a_huge_formula = function() forever(pcall, rpg.world.eval, rpg.world, megabyte("1")) end,
  emptied_options = function() forever(rpg.world.get, rpg.world, "attack", emptied) end,
  an_emptied_list = function() forever(rpg.world.get, rpg.world, "attack", { tags = emptied }) end,
  unpacking_a_chain = function() forever(table.unpack, inherited("__index", 1000), 1, 10) end,
  moving_into_a_chain = function() forever(table.move, {}, 1, 10, 1, inherited("__newindex", 1000)) end,
  replacing_from_a_chain = function() forever(string.gsub, "a", ".", inherited("__index", 1000)) end,
  a_table_that_calls_itself = function()
    local class = {}
    class.__call = setmetatable(class, class)
    forever(pcall, class)
  end,
  fmod = function() forever(math.fmod, 1e300, 3e-300) end,
  joining_huge_floats = function() forever(function(huge) return huge .. huge end, 1e300) end,
}

-- Only a sample of the running code shows what these cost. Each gives a function and its arguments.
local sampled = {
  equality = function() return function(t) return t[1] == t[2] end, { megabyte("a"), megabyte("a") } end,
  order = function() return function(text) return text < text end, megabyte("a") end,
  order_with_zero_bytes = function() return function(text) return text <= text end, ("\0"):rep(4000) end,
  a_huge_key = function() return read, { [megabyte("a")] = true }, megabyte("a") end,
  a_huge_raw_key = function() return rawget, { [megabyte("a")] = true }, megabyte("a") end,
  colliding_floats = function() return read, colliding(function(i) return 1e9 + i / 1e5 end) end,
  colliding_integers = function() return read, colliding(function(i) return i * 2047 end) end,
  reading_a_chain = function() return function(heir) return heir.missing end, inherited("__index", 1000) end,
  writing_a_chain = function() return function(heir) heir.missing = nil end, inherited("__newindex", 1000) end,
  calling_a_chain = function() return function(heir) return heir(1) end, inherited("__call", 200) end,
  a_remainder = function() return function(huge) return huge % 3e-300 end, 1e300 end,
  a_huge_numeral = function() return math.abs, megabyte(" ") .. "1" end,
  a_huge_position = function() return string.sub, "a", megabyte("0") end,
  a_huge_text_for_a_number = function() return pcall, function(text) math.abs(text) end, megabyte("q") end,
  an_unfinished_packed_string = function() return pcall, function(text) ("z"):unpack(text) end, megabyte("a") end,
  varargs = function() return pass, table.unpack(numbers(2000)) end,
}

local all = {}

for name, escape in pairs(escapes) do
  all["a run, by " .. name] = function()
    emptied = numbers(name:find("emptied") and 100000 or 0)
    for i = 1, #emptied do
      emptied[i] = nil
    end
    local beats = 0
    rpg.rule("runaway", { run = escape })
    rpg.rule("heart", { loop = true, run = function() beats = beats + 1 end })
    rpg.tick(2)
    cases.equal(cases.reported("budget", "runaway"), 1)
    cases.equal(beats, 2)
    -- Where the work itself is free, the loop alone pays, and goes round over 10,000 times.
    cases.below(rounds, 3000)
  end
end

for name, prepare in pairs(sampled) do
  all["a run, by " .. name] = function()
    local call = table.pack(prepare())
    rpg.rule("runaway", { run = function() forever(table.unpack(call, 1, call.n)) end })
    rpg.tick()
    cases.equal(cases.reported("budget", "runaway"), 1)
    -- Unsampled, it goes round over 70,000 times. Up to 4,000 rounds come before the first sample.
    cases.below(rounds, 8000)
  end
end

all["the longer a string is, the sooner comes a sample"] = function()
  local text = megabyte("a"):rep(64)
  rpg.rule("runaway", { run = function() forever(function() return text < text end) end })
  rpg.tick()
  cases.equal(cases.reported("budget", "runaway"), 1)
  cases.below(rounds, 40)
end

all["a sample goes on from call to call"] = function(hero)
  local text = megabyte("a")
  local function compare()
    rounds = rounds + (text <= text and 1 or 0)
  end
  rpg.buff("comparing", { instances = "many", period = 1, on_tick = compare })
  rpg.rule("comparing", { each = true, run = function()
    rpg.wait(1)
    compare()
  end })
  cases.spawn(5000)
  cases.times(5000, function() hero:apply("comparing") end)
  while rounds == 0 do rpg.tick() end
  cases.reported("overload", "the rest of its work waits")
  cases.below(rounds, 2000)
end

all["in a large heap, reads that miss the cache shorten the tick"] = function()
  local size, ballast = 1 << 19, megabyte("a"):rep(40)
  local finished = {}
  for name, stride in pairs({ near = 1, far = 4099 }) do
    cases.world()
    local list, at = cases.times(size, function(i) return (i + stride) % size + 1 end), 1
    finished[name] = 0
    rpg.rule("walk", { each = true, run = function()
      local links, i = list, at
      for _ = 1, 5000 do i = links[links[links[links[i]]]] end
      at, finished[name] = i, finished[name] + 1
    end })
    cases.spawn(300)
    rpg.tick()
    cases.reported("overload", "the rest of its work waits")
  end
  cases.below(2 * finished.far, finished.near)
  cases.equal(#ballast, 40 << 20)
end

all["a rehash that no budget could pay for is not begun"] = function()
  local set = {}
  for i = 1, 1 << 17 do set[-i] = true end
  rpg.rule("runaway", { run = function() set.more = true end })
  rpg.tick()
  cases.reported("budget", "runaway")
  cases.equal(set.more, nil)
end

-- Only its first few refusals are answered with a collection: see large_heaps.lua.
all["a call goes on from 24 refusals in a large heap"] = function()
  local text, list = megabyte("a"):rep(100), numbers(1 << 20)
  rpg.rule("runaway", { run = function() forever(pcall, function() return text .. text, list end) end })
  rpg.tick()
  cases.reported("budget", "runaway")
  cases.equal(rounds, 25)
end

-- Hooks are not called as runs are, so what catches errors is tried on them too.
for _, name in ipairs({ "pcall", "an_xpcall_handler", "close", "the_tostring_of_an_error",
  "a_table_that_calls_itself" }) do
  all["a hook, by " .. name] = function(hero)
    local sum = 0
    rpg.buff("runaway", { on_start = escapes[name] })
    rpg.buff("honest", { on_start = function() sum = #numbers(100000) end })
    hero:apply("runaway")
    hero:apply("honest")
    cases.equal(cases.reported("budget", "runaway"), 1)
    cases.equal(sum, 100000)
  end
end

cases.run(all)
