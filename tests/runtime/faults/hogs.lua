-- Each way to use up the 4 MiB that this world has. The host checks how much was taken.
local cases = require "cases"

local all = {}
local kept = {}

local growths = {
  tables = function(_, i) kept[i] = {} end,
  text = function() kept[1] = (kept[1] or "a"):rep(2) end,
  data = function(hero, i) hero.data[i] = { i } end,
  entities = function() rpg.spawn("e") end,
  modifiers = function(hero) hero:modify({ "attack", add = "level" }) end,
  watchers = function(hero) hero:watch("level", type) end,
  grants = function(hero) hero:grant("talent") end,
  buffs = function(hero) hero:apply("mark") end,
  timers = function(hero) hero:emit_after(9, "ping") end,
  events = function(hero) hero:emit("ping") end,
  hits = function(hero) hero:take_damage(0.000001) end,
  definitions = function(_, i) rpg.buff("b" .. i) end,
  abilities = function(hero, i) rpg.ability("a" .. i, { cooldown = 9 }); rpg.use_ability(hero, "a" .. i) end,
  metrics = function(_, i) rpg.metric("m" .. i, 1) end,
  tags = function(hero, i) hero:get("attack", { tags = { "a" .. i % 200, "b" .. i // 200 } }) end,
}

for name, grow in pairs(growths) do
  all[name] = function(hero)
    rpg.trait("talent")
    rpg.buff("mark", { instances = "many" })
    rpg.rule("listener", { on = "ping", run = type })
    rpg.rule("medic", { on = "took_damage", run = type })
    local spare = ("x"):rep(1 << 19)
    rpg.rule("hog", { run = function()
      for i = 1, math.maxinteger do
        grow(hero, i)
      end
    end })
    rpg.tick()
    spare = #spare
    collectgarbage()
    cases.reported("limit", "not enough memory")
    cases.equal(spare, 1 << 19)
  end
end

local function modifiers_of_every_stat()
  cases.chain(1000, { "all" })
  return cases.times(1000, function() return { tag = "all", add = 1 } end)
end

-- A modifier of a tag takes the same room however many stats have that tag.
all["modifiers times tagged stats"] = function(hero)
  local modifiers = modifiers_of_every_stat()
  rpg.buff("everything", { modifiers = modifiers })
  hero:modify(modifiers)
  hero:apply("everything")
  cases.equal(hero.s1, 1 + 2 * 1000)
  cases.raises("not enough memory", cases.times, 1000, function() hero:modify(modifiers) end)
end

all["affixes times tagged stats"] = function(hero)
  local modifiers = table.move(modifiers_of_every_stat(), 1, 20, 1, {})
  rpg.item("ring")
  local affixes = cases.times(60, function(i)
    rpg.affix("a" .. i, { kind = "prefix", modifiers = modifiers })
    return { name = "a" .. i }
  end)
  local function equip(slot) hero:equip({ base = "ring", affixes = affixes }, "slot " .. slot) end
  equip(0)
  cases.equal(hero.s1, 1 + 60 * 20)
  cases.raises("not enough memory", cases.times, 1000, equip)
end

all["a late stat that many modifiers reach"] = function(hero)
  local modifiers = cases.times(1000, function() return { tag = "all", add = 1 } end)
  rpg.buff("ward", { instances = "many", modifiers = modifiers })
  local remove_buff = hero.remove_buff -- the first look-up of a method takes memory
  cases.raises("not enough memory", cases.times, 1000, function() hero:apply("ward") end)
  remove_buff(hero, "ward")
  cases.times(10, function() hero:apply("ward") end)
  rpg.stat("armor", { tags = { "all" } })
  cases.equal(hero.armor, 10 * 1000)
end

all["entities times the stats that one change has them read"] = function()
  local total = 0
  local function count(new, old) total = total + new - old end
  cases.chain(600)
  rpg.stat("echo", { base = "pick(world.level > 0, s600, 0)" })
  local crowd = cases.spawn(1000)
  for _, entity in ipairs(crowd) do
    entity:watch("echo", count)
  end
  rpg.world.level = 1
  cases.equal(total, 1000 * 600)
  crowd[1000].level = 5
  cases.equal(total, 1000 * 600 + 5)
end

-- What a declaration could not give an entity, it gives once there is memory again.
local declarations = {
  a_resource = function()
    rpg.resource("mana", { max = 7, start = 0, regen = 7 })
    return function(entity) return entity.mana == 7 end
  end,
  a_trait = function()
    rpg.trait("innate", { each = true, modifiers = { { "attack", add = 1 } } })
    return function(entity) return entity.attack == 11 end
  end,
  a_rule = function()
    rpg.rule("promote", { each = true, run = function(entity) entity.x = entity.x + 1 end })
    return function(entity) return entity.x == 1 end
  end,
}

for name, declare in pairs(declarations) do
  all["declaring " .. name .. " with little memory left"] = function()
    local crowd = cases.spawn(2000)
    local ballast = cases.times(1000, function() return false end)
    local count = 0
    while pcall(function() ballast[count + 1] = ("x"):rep(8000) end) do
      count = count + 1
    end
    table.move({}, 1, 4, 1, ballast)
    collectgarbage()
    local has_it = declare()
    table.move({}, 1, count, 1, ballast)
    collectgarbage()
    cases.reported("limit", "not enough memory")
    for _ = 1, 1500 do
      table.remove(crowd, 1):despawn()
    end
    rpg.tick(3)
    for _, entity in ipairs(crowd) do
      assert(has_it(entity))
    end
  end
end

-- Over half the memory is live, and Lua would not collect before the heap had doubled.
for name, make in pairs({
  format = function(piece) return ("%s%s"):format(piece, piece) end,
  quoting = function(piece) return ("%q"):format(piece) end,
  rep = function(piece) return piece:rep(2) end,
  concat = function(piece) return table.concat({ piece, piece }) end,
  gsub = function(piece) return ("ab"):gsub(".", piece) end,
  upper = string.upper,
  reverse = string.reverse,
  pack = function(piece) return string.pack("zc" .. #piece, piece, "") end,
  load = function(piece) return assert(load("return 3 ^ 3, '" .. piece .. "'")) end,
}) do
  all["garbage makes room for " .. name] = function()
    local live = cases.times(24, function(i) return ("x"):rep(100000) .. i end)
    for size, count in pairs({ [50000] = 200, [1100] = 5000 }) do
      local piece = ("y"):rep(size)
      for _ = 1, count do make(piece) end
    end
    cases.equal(#live, 24)
  end
end

cases.run(all)
