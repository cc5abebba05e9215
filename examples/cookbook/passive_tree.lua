-- A character with a passive tree of 100 nodes: its expected damage, and what to take or wear next.
local rpg = require "rpg"
local builds = require "rpg.builds"
local combat = require "rpg.combat"

rpg.stat("strength", { base = 20 })
rpg.stat("attack_speed", { base = 1 })
rpg.stat("max_hp", { base = "100 + 2 * strength" })
rpg.resource("hp", { max = "max_hp", life = true })
rpg.trait("might", { each = true, modifiers = { { "damage", inc = "strength / 200", only = "physical" } } })

-- Five paths of twenty nodes lead out from the start. Every fifth node is a notable.
local PATHS = {
  { "Brawn", small = { "strength", add = 10 }, notable = { "damage", more = 0.1, when = "hp >= max_hp" } },
  { "Edge", small = { "damage", inc = 0.08, only = "physical" }, notable = { "physical_min", add = 4 } },
  { "Tempo", small = { "attack_speed", inc = 0.04 }, notable = { "accuracy", add = 60 } },
  { "Omen", small = { "crit_chance", add = 0.02 }, notable = { "crit_multiplier", add = 0.3 } },
  { "Ember", small = { "damage", inc = 0.15, only = "fire" }, notable = { "converted_to_fire", add = 0.2 } },
}
local NODES_ON_A_PATH = 20

for _, path in ipairs(PATHS) do
  for step = 1, NODES_ON_A_PATH do
    local modifier = step % 5 == 0 and path.notable or path.small
    rpg.trait(path[1] .. " " .. step, { tags = "passive", modifiers = { modifier } })
  end
end

rpg.item("cleaver", { slot = "hand", modifiers = { { "physical_min", add = 20 }, { "physical_max", add = 40 } } })
rpg.item("rapier", {
  slot = "hand",
  modifiers = { { "physical_min", add = 16 }, { "physical_max", add = 26 }, { "attack_speed", more = 0.5 } },
})
rpg.item("giant's belt", { slot = "waist", modifiers = { { "max_hp", add = 200 } } })
rpg.item("lucky sash", { slot = "waist", modifiers = { { "crit_chance", add = 0.03 } } })

local tree = {}

---The ways to spend some points: on each path, the next nodes.
---@param hero rpg.Entity
---@param points integer
---@return rpg.Change[][]
function tree.options(hero, points)
  local options = {}
  for _, path in ipairs(PATHS) do
    local nodes = {}
    for step = 1, NODES_ON_A_PATH do
      local node = path[1] .. " " .. step
      if #nodes < points and not hero:has(node) then
        nodes[#nodes + 1] = { grant = node }
      end
    end
    options[#options + 1] = nodes[1] and nodes
  end
  return options
end

---@param target rpg.Entity
---@return fun(hero: rpg.Entity): number
function tree.damage_per_second(target)
  return function(hero)
    return assert(combat.expected(hero, target)).amount * hero.attack_speed
  end
end

---Spends five points at a time, so that it sees as far as a notable.
---@param hero rpg.Entity
---@param points integer
---@param score rpg.builds.Score
function tree.spend(hero, points, score)
  for _ = 1, points // 5 do
    for _, node in ipairs(assert(builds.rank(hero, tree.options(hero, 5), score))[1].change) do
      hero:grant(node.grant)
    end
  end
end

if ... == "passive_tree" then return tree end -- required for its definitions; what follows shows them at work

local hero = assert(rpg.spawn("hero", { items = { "cleaver" }, crit_chance = 0.05 }))
local golem = assert(rpg.spawn("golem", { armor = 40, evasion = 25 }))
local dps = tree.damage_per_second(golem)

print(("With no passives: %.1f damage a second"):format(dps(hero)))
tree.spend(hero, 30, dps)
print(("With %d of them: %.1f"):format(#hero:traits("passive"), dps(hero)))
print(combat.expected(hero, golem))

print("The next point:")
for _, option in ipairs(assert(builds.rank(hero, tree.options(hero, 1), dps))) do
  print(("  %-10s %+.1f"):format(option.change[1].grant, option.gain))
end

local gear = assert(builds.best_gear(hero, { "rapier", "giant's belt", "lucky sash" }, dps))
print(("Best from the bag: %s and %s, %+.1f"):format(gear.changes[1].equip, gear.changes[2].equip, gear.gain))
