-- Thousands of instances of one mistake cost little more than one.
-- The budget is 100,000, and a cascade or a tick may use ten of those.
local cases = require "cases"

local CROWD = 3000
local calls = 0

local function spin()
  calls = calls + 1
  cases.spin()
end

--- Stays just within its budget. Only the calls that get to the end count.
local function dawdle()
  cases.work(90000)
  calls = calls + 1
end

local function buffed(hero, options)
  options.instances = "many"
  rpg.buff("faulty", options)
  cases.times(CROWD, function() hero:apply("faulty") end)
end

local function everyone(rule)
  rule.each = true
  rpg.rule("faulty", rule)
  local crowd = cases.spawn(CROWD)
  rpg.tick(2)
  return crowd
end

local crowds = {
  runs = function() everyone({ run = spin }) end,
  conditions = function(_, fault) everyone({ when = fault, run = print }) end,
  waits = function(_, fault)
    everyone({ run = function() rpg.wait_until(function() return rpg.now() > 1 and fault() end) end })
  end,
  ticks = function(hero, fault)
    buffed(hero, { period = 1, on_tick = fault })
    rpg.tick()
  end,
  hooks = function(hero, fault)
    buffed(hero, { on_ping = fault })
    hero:emit("ping")
  end,
  finishes = function(hero, fault)
    buffed(hero, { on_finish = fault })
    cases.equal(hero:clear_buffs(), CROWD)
  end,
  starts_by_a_trait = function(_, fault)
    cases.spawn(CROWD)
    rpg.trait("faulty", { each = true, on_start = fault })
  end,
  starts_by_an_aura = function(hero, fault)
    cases.spawn(CROWD)
    rpg.buff("faulty", { on_start = fault })
    rpg.buff("banner", { aura = { buff = "faulty", radius = 1 } })
    hero:apply("banner")
    rpg.tick()
  end,
  watchers = function(hero, fault)
    cases.times(CROWD, function() hero:watch("level", function() fault() end) end)
    hero.level = 1
  end,
  closes_at_an_abort = function(_, fault)
    everyone({ when = "world.level == 0", run = function()
      local _ <close> = cases.closing(fault)
      rpg.wait(100, "abort_when_false")
    end })
    rpg.world.level = 1
    rpg.tick()
  end,
}

local all = {}

for name, crowd in pairs(crowds) do
  all[name .. " that spin"] = function(hero)
    crowd(hero, spin)
    cases.reported("budget", "switched off")
    cases.equal(calls, 1)
  end
  all[name .. " that dawdle"] = name ~= "runs" and function(hero)
    crowd(hero, dawdle)
    assert(#rpg.errors() > 0)
    cases.below(calls, 30)
  end or nil
end

all["watchers of other code stay on"] = function(hero)
  local heard = 0
  for _, entity in ipairs({ hero, table.unpack(cases.spawn(9)) }) do
    entity:watch("level", function() spin() end)
    entity:watch("level", function() heard = heard + 1 end)
  end
  for _, entity in ipairs(rpg.entities()) do
    entity.level = 1
  end
  cases.equal(cases.reported("budget", "level"), 1)
  cases.equal(calls, 1)
  cases.equal(heard, 10)
end

all["honest finishes all run after a crowd that dawdles"] = function(hero)
  local finished = 0
  buffed(hero, { on_finish = dawdle })
  rpg.buff("honest", { instances = "many", on_finish = function() finished = finished + 1 end })
  cases.times(CROWD, function() hero:apply("honest") end)
  hero:clear_buffs()
  cases.reported("budget", "faulty")
  cases.equal(finished, CROWD)
end

local function auras_on_one_spot(count, instances)
  rpg.buff("glow", { instances = instances })
  rpg.trait("banner", { each = "bearer", aura = { buff = "glow", radius = 1 } })
  cases.spawn(count, { tags = { "bearer" } })
  rpg.tick()
end

all["auras on one spot"] = function(hero)
  auras_on_one_spot(200, "one")
  cases.equal(#rpg.errors(), 0)
  cases.equal(#hero:buffs(), 1)
end

all["too many auras on one spot"] = function()
  auras_on_one_spot(CROWD, "per_source")
  cases.reported("overload", "instructions")
end

cases.run(all)
