-- Hits between entities whose modifiers keep changing, against the damage formula written out naively.
local lu = require "luaunit"
local dice = require "dice"

local TYPES = { "physical", "fire", "cold" }
local FILTERS = { "attack", "spell", "critical", "physical", "fire", "cold", "elemental", "vs.burn" }
local HIT_TAGS = { { "attack" }, { "spell" }, { "attack", "critical" }, { "spell", "critical" } }

--- The stats that a modifier changes, its operation and the size of its amount.
local KINDS = {
  { { "damage" }, "add", 3 }, { { "damage" }, "inc", 0.2 }, { { "damage" }, "more", 0.1 },
  { { "physical_min", "physical_max" }, "add", 4 }, { { "cold_min", "cold_max" }, "add", 4 },
  { { "fire_min", "fire_max" }, "inc", 0.25 }, { { "crit_multiplier" }, "add", 0.25 },
  { { "converted_to_fire" }, "add", 0.2 }, { { "converted_to_cold" }, "add", 0.3 },
  { { "fire_res" }, "add", 0.2 }, { { "max_fire_res" }, "add", -0.1 }, { { "cold_res" }, "add", -0.1 },
  { { "fire_penetration" }, "add", 0.1 }, { { "armor" }, "add", 40 }, { { "armor_scale" }, "inc", 0.5 },
  { { "armor_penetration" }, "add", 0.2 }, { { "damage_taken" }, "inc", 0.1 }, { { "leech" }, "add", 0.05 },
  { { "thorns" }, "add", 2 },
}

--- As a formula, and as a function of the owner and of the hit's target.
local FACTORS = {
  { "1", function() return 1 end },
  { "2", function() return 2 end },
  { "mana / 50", function(owner) return owner.mana / 50 end },
  { "pick(has('burning'), 3, 1)", function(owner) return owner:has("burning") and 3 or 1 end },
  { "target.mana / 25", function(_, target) return target.mana / 25 end },
}

local combat, held

local function any_modifier(roll)
  local kind = roll:pick(KINDS)
  local modifier = { stats = kind[1], op = kind[2], size = kind[3], factor = roll:pick(FACTORS) }
  modifier.only = roll:one_in(3) and { roll:pick(FILTERS), roll:one_in(4) and roll:pick(FILTERS) or nil } or nil
  modifier.any_of = roll:one_in(5) and { roll:pick(FILTERS), roll:pick(FILTERS) } or nil
  modifier.none_of = roll:one_in(5) and { roll:pick(FILTERS) } or nil
  modifier.when = roll:one_in(5) and "mana > 50" or nil
  return modifier
end

local function modify(entity, modifier)
  local list = {}
  for i, stat in ipairs(modifier.stats) do
    list[i] = {
      stat, [modifier.op] = modifier.size .. " * " .. modifier.factor[1],
      only = modifier.only, any_of = modifier.any_of, none_of = modifier.none_of, when = modifier.when,
    }
  end
  modifier.handle = entity:modify(list)
  table.insert(held[entity], modifier)
end

-- The naive formula -----------------------------------------------------------------------------------

local function count_among(list, tags)
  local count = 0
  for _, tag in ipairs(list or {}) do
    count = count + (tags[tag] and 1 or 0)
  end
  return count
end

local function counts(modifier, owner, stat, tags)
  return (modifier.stats[1] == stat or modifier.stats[2] == stat)
    and count_among(modifier.only, tags) == #(modifier.only or {})
    and (not modifier.any_of or count_among(modifier.any_of, tags) > 0)
    and count_among(modifier.none_of, tags) == 0
    and (not modifier.when or owner.mana > 50)
end

--- A function that reads stats for a hit with these tags, which has parts of these types.
local function reader(hit, ...)
  local tags = { ["vs.burn"] = hit.target:has("burning") }
  for _, tag in ipairs(hit.tags) do
    tags[tag] = true
  end
  for _, name in ipairs({ ... }) do
    tags[name], tags.elemental = true, tags.elemental or name ~= "physical"
  end
  return function(owner, stat, base)
    local sums = { add = base or 0, inc = 1, more = 1 }
    for _, modifier in ipairs(held[owner]) do
      if counts(modifier, owner, stat, tags) then
        local amount, op = modifier.size * modifier.factor[2](owner, hit.target), modifier.op
        sums[op] = op == "more" and sums.more * (1 + amount) or sums[op] + amount
      end
    end
    return sums.add * sums.inc * sums.more
  end
end

local function rolled_and_converted(hit)
  local parts = { physical = 0, fire = 0, cold = 0 }
  for _, from in ipairs(TYPES) do
    local read, shares, total = reader(hit, from), {}, 0
    local whole = read(hit.source, from .. "_min", hit.damage[from])
    for _, to in ipairs(TYPES) do
      shares[to] = to == from and 0 or read(hit.source, "converted_to_" .. to)
      total = total + shares[to]
    end
    shares[from] = total < 1 - 1e-9 and 1 - total or 0
    for _, to in ipairs(TYPES) do
      parts[to] = parts[to] + whole * shares[to] / math.max(total, 1)
    end
  end
  return parts
end

local function landed(hit, name, amount)
  local read, source, target = reader(hit, name), hit.source, hit.target
  amount = amount * (hit.tags[2] == "critical" and read(source, "crit_multiplier", 1.5) or 1)
  amount = read(source, "damage", amount) * read(target, "damage_taken", 1)
  if name == "physical" then
    local scale = read(target, "armor_scale", 100)
    return amount * scale / (scale + read(target, "armor") * (1 - math.min(read(source, "armor_penetration"), 1)))
  end
  local resistance = math.min(read(target, name .. "_res"), read(target, "max_" .. name .. "_res", 0.75))
  return amount * (1 - resistance + read(source, name .. "_penetration"))
end

--- The life that the target loses, and that the source leeches; and whether the target has thorns.
local function outcome(hit)
  local removed, leeched, types, parts = 0, 0, {}, rolled_and_converted(hit)
  for _, name in ipairs(TYPES) do
    if parts[name] > 0 then
      local amount = landed(hit, name, parts[name])
      removed, leeched = removed + amount, leeched + amount * reader(hit, name)(hit.source, "leech")
      types[#types + 1] = name
    end
  end
  local read = reader(hit, table.unpack(types))
  return removed, leeched, hit.tags[1] == "attack" and read(hit.target, "thorns") > 0
end

-- Play ------------------------------------------------------------------------------------------------

local function change(roll, entity)
  local choice, modifiers = roll:roll(6), held[entity]
  if choice == 1 then
    entity.mana = roll:roll(5) * 25 - 25
  elseif choice == 2 then
    local _ = entity:has("burning") and entity:remove_buff("burning") or entity:apply("burning")
  elseif #modifiers > 14 then
    table.remove(modifiers, roll:roll(#modifiers)).handle:remove()
  else
    modify(entity, any_modifier(roll))
  end
end

local function check_hit(roll, source, target, where)
  local hit = { source = source, target = target, tags = roll:pick(HIT_TAGS) }
  hit.damage = { [roll:pick(TYPES)] = 20, [roll:pick(TYPES)] = 8 }
  source.hp, target.hp = 50000, 50000
  local removed, leeched, has_thorns = outcome(hit)
  local options = { damage = hit.damage, tags = hit.tags }
  if roll:one_in(8) then
    lu.assertAlmostEquals(combat.explain(source, target, options).removed, removed, 0.01, where)
  end
  lu.assertAlmostEquals(combat.hit(source, target, options), removed, 0.01, where)
  lu.assertAlmostEquals(50000 - target.hp, removed, 0.01, where)
  if has_thorns then
    lu.assertTrue(source.hp < 50000 + leeched - 0.01, where)
  else
    lu.assertAlmostEquals(source.hp - 50000, leeched, 0.01, where)
  end
end

TestHits = {}

function TestHits.test_no_cache_shows_in_a_hit()
  for seed = 1, 8 do
    rpg.reset({ seed = 1 })
    rpg.resource("hp", { max = 100000, life = true })
    rpg.resource("mana", { max = 100 })
    combat = require "rpg.combat"
    combat.against("burn")
    rpg.tag_damage_type("fire", "elemental")
    rpg.tag_damage_type("cold", "elemental")
    rpg.buff("burning", { tags = "burn" })
    local roll, entities = dice.new(seed), {}
    held = {}
    for i = 1, 3 do
      entities[i] = rpg.spawn("e")
      held[entities[i]] = {}
    end
    for step = 1, 250 do
      change(roll, roll:pick(entities))
      local source = roll:roll(3)
      local target = (source + roll:roll(2) - 1) % 3 + 1
      check_hit(roll, entities[source], entities[target], ("seed %d, step %d"):format(seed, step))
    end
  end
end
