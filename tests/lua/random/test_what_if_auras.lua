-- Random auras and live buffs in a crowd: a what-if reads of everyone what the change makes of them at the next tick.
local lu = require "luaunit"
local rpg = require "rpg"
local dice = require "dice"

local SEEDS, STEPS, AURAS, CROWD = 40, 25, 6, 6

local function define(die)
  rpg.reset()
  rpg.stat("might", { base = 2 })
  rpg.stat("armor", { base = 10 })
  rpg.stat("max_hp", { base = "armor * 10" })
  rpg.resource("hp", { max = "max_hp", life = true })
  rpg.trait("sturdy", { each = true, when = "armor > 13", modifiers = { { "max_hp", more = 1 } } })
  rpg.trait("strong", { modifiers = { { "might", add = 3 } } })
  for i, instances in ipairs({ "one", "one", "per_source", "many" }) do
    rpg.buff("b" .. i, { instances = instances, params = { by = 1 }, strength = i == 2 and "-by" or nil,
      group = i == 2 and "least" or nil, modifiers = { { "armor", add = "by" } } })
  end
  for i = 1, AURAS do
    rpg.trait("t" .. i, { aura = { buff = "b" .. die:roll(4), radius = die:pick({ 3, 6, "might" }),
      affects = die:pick({ "allies", "enemies", "neutral", "all" }), each = die:one_in(4) and "odd" or nil,
      linger = die:one_in(4) and 100 or nil, params = { by = die:pick({ die:roll(5), "might" }) } } })
  end
  rpg.set_relation(1, 3, "neutral")
  local crowd = {}
  for i = 1, CROWD do
    crowd[i] = rpg.spawn("e" .. i, { x = die:roll(7), team = die:roll(3), tags = i % 2 == 1 and "odd" or nil })
  end
  rpg.buff("bound", { live = true, instances = "per_source", modifiers = { { "armor", add = "source.might" } } })
  for _ = 1, 3 do
    die:pick(crowd):apply("bound", { source = die:pick(crowd) })
  end
  return crowd
end

local function read_all()
  local seen = {}
  for i = 1, CROWD do
    local e = rpg.find("e" .. i)
    seen[i] = { e.armor, e.max_hp, #e:buffs() }
  end
  return seen
end

TestRandomAuraWhatIfs = {}

function TestRandomAuraWhatIfs.test_it_foretells_the_buffs_of_everyone_in_range()
  for seed = 1, SEEDS do
    local die = dice.new(seed)
    local crowd = define(die)
    for step = 1, STEPS do
      local e, trait = die:pick(crowd), die:one_in(4) and "strong" or "t" .. die:roll(AURAS)
      local method = e:has(trait) and "revoke" or "grant"
      local checksum, before = rpg.checksum(), read_all()
      local foretold = e:what_if({ [method] = trait }, read_all)
      lu.assertEquals({ rpg.checksum(), read_all() }, { checksum, before })
      e[method](e, trait)
      rpg.tick()
      lu.assertEquals({ seed, step, foretold }, { seed, step, read_all() })
    end
  end
end
