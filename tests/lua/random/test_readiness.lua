-- Every way to ask whether an ability is ready, against its needs tested one by one, in random play.
local lu = require "luaunit"
local dice = require "dice"

local ABILITIES = {
  { name = "jab", cooldown = 0.7, charges = 2, shares = "global" },
  { name = "bolt", cost = { mana = 30 }, cast_time = 0.45, shares = "global", tags = "spell" },
  { name = "drain", cost = { hp = 300 }, channel_time = 1, cooldown = 2, tags = "spell", while_silenced = true },
  { name = "rally", when = "hp < 600", cooldown = 1.5, while_stunned = true },
  { name = "smite", cost = { mana = "10 * smite_level" }, cooldown = 1, learned = true },
  { name = "ward", cost = { mana = 20 }, cooldown = 1, toggle = "warded" },
}

local abilities

local function cost_of(e, ability)
  local base = ability.name == "smite" and 10 * e.data.level or ability.cost and ability.cost.mana or 0
  return base * (ability.tags and e:has("thrift") and 0.5 or 1) * (ability.cost and e.mana > 80 and 2 or 1)
end

--- Why it cannot be used, or nil. It reads no stat or flag, and so nothing that is cached.
local function obstacle(e, ability)
  local name = ability.name
  local is_silenced = e:has("hush") or (ability.tags and e:has("spell lock"))
  local is_spent = e[name .. "_spent"] >= (ability.charges or 1) or (ability.shares and e.global_spent > 0)
  local reason = not e.alive and "dead"
    or e:has("stun") and not ability.while_stunned and "stunned"
    or is_silenced and not ability.while_silenced and "silenced"
  if reason or (ability.toggle and e:has(ability.toggle)) then
    return reason or nil
  end
  return e:has("casting") and "casting"
    or ability.learned and e.data.level == 0 and "unlearned"
    or ability.when and e.hp >= 600 and "unavailable"
    or is_spent and "cooldown"
    or (name == "drain" and e.hp <= 300 or name ~= "drain" and e.mana < cost_of(e, ability)) and "cost"
    or nil
end

local function define()
  rpg.reset({ tick_rate = 10, seed = 1 })
  rpg.resource("hp", { max = 1000, life = true, regen = 40 })
  rpg.resource("mana", { max = 100, regen = 13 })
  abilities = require "rpg.abilities"
  rpg.buff("warded", { duration = 3 })
  rpg.buff("stun", { duration = 0.4, modifiers = { { "stunned", set = true } } })
  rpg.buff("hush", { duration = 0.6, modifiers = { { "silenced", set = true } } })
  rpg.buff("spell lock", { duration = 1, modifiers = { { "silenced", set = true, only = "spell" } } })
  rpg.buff("thrift", { duration = 2, modifiers = { { tag = "mana_cost", more = -0.5, only = "spell" } } })
  rpg.trait("lavish", { each = true, modifiers = { { tag = "mana_cost", more = 1, when = "mana > 80" } } })
  abilities.cooldown("global", { duration = 0.35, starts_with_cast = true })
  for _, ability in ipairs(ABILITIES) do
    local options = {}
    for key, value in pairs(ability) do
      options[key] = key ~= "name" and value or nil
    end
    abilities.define(ability.name, options)
  end
end

local function use(e, roll)
  local ability = roll:pick(ABILITIES)
  local expected = obstacle(e, ability)
  lu.assertEquals(select(2, abilities.use(e, ability.name)), expected, ability.name)
end

local ACTIONS = {
  use, use, use, use, use,
  function(e, roll) e:apply(roll:pick({ "stun", "hush", "spell lock", "thrift" })) end,
  function(e, roll) e.mana = roll:roll(100) end,
  function(e, roll) return e:take_damage(roll:roll(400)) or e:revive(500) end,
  function(e) abilities.interrupt(e) end,
  function(e, roll) abilities.reset(e, roll:pick({ "global", "jab", "drain" })) end,
  function(e, roll)
    e.data.level = roll:roll(4) - 1
    abilities.learn(e, "smite", e.data.level)
  end,
}

local QUESTIONS = {
  function(e, name) return e[name .. "_ready"] end,
  function(e, name) return abilities.can_use(e, name) == true end,
  function(e, name) return abilities.inspect(e, name).ready end,
}

local function play(seed)
  local roll, held, count = dice.new(seed), {}, 0
  local runs
  define()
  local ruled = { roll:pick(ABILITIES), roll:pick(ABILITIES) }
  for place, ability in ipairs(ruled) do
    rpg.rule("r" .. place, { each = true, when = ability.name .. "_ready", run = function() runs[place] = true end })
  end
  local e = rpg.spawn("e")
  e.data.level = 0
  for step = 1, 200 do
    local where = ("seed %d, step %d"):format(seed, step)
    roll:pick(ACTIONS)(e, roll)
    for _ = 2, roll:roll(5) do
      runs = {}
      rpg.tick()
      for place, ability in ipairs(ruled) do
        local holds = not obstacle(e, ability)
        lu.assertEquals(runs[place] == true, holds and not held[place], where)
        held[place], count = holds, count + (runs[place] and 1 or 0)
      end
    end
    -- A flag that has never been read has no cell, and its ability takes another path.
    local ability = roll:pick(ABILITIES)
    local ask = QUESTIONS[seed % 2 == 0 and roll:roll(3) or 1 + roll:roll(2)]
    lu.assertEquals(ask(e, ability.name), not obstacle(e, ability), where .. ", " .. ability.name)
  end
  return count
end

TestReadiness = {}

function TestReadiness.test_ready_flags_rules_and_refusals_follow_every_need()
  local runs = 0
  for seed = 1, 12 do
    runs = runs + play(seed)
  end
  lu.assertTrue(runs > 200)
end
