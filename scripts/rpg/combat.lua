-- Damage ranges, critical hits, evasion, armour, resistances, conversion, leech and thorns.
-- All but the ranges act on every hit, also on one made with `take_damage`.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local damage_types = require "rpg.internal.damage_types"

---@class rpg.combat
local combat = {}

common.provide("stat", "crit_chance", { min = 0, max = 1, label = "Critical chance" })
common.provide("stat", "crit_multiplier", { base = 1.5, min = 1, label = "Critical multiplier" })
common.provide("stat", "accuracy", { base = 100, min = 0, label = "Accuracy" })
common.provide("stat", "evasion", { min = 0, label = "Evasion" })
common.provide("stat", "max_evade_chance", { base = 0.75, min = 0, max = 1 })
common.provide("stat", "leech", { min = 0, label = "Leech" })
common.provide("stat", "thorns", { min = 0, label = "Thorns" })
common.provide("event", "evaded")

local FROM_ANOTHER = "ev.has_source and not ev.on_self"
local ORDERED_CONVERSION = "combat conversion"
local RANGE = { name = "range", roll = { "TYPE_min", "TYPE_max" } }

---The module's trait. It comes ahead of the game's own hooks, so that they see the tags and are spared the hits that
---miss.
---@param conversion table The step that converts.
---@return rpg.TraitOptions
local function trait_with(conversion)
  return {
    each = true,
    group = "combat",
    priority = 100,
    reentrant = true,
    steps = {
      RANGE,
      { name = "critical chance", chance = "crit_chance", when = "not ev.tags.critical", tag = "critical" },
      conversion,
      { name = "critical hit", when = "ev.tags.critical", part = "amount * crit_multiplier" },
      {
        name = "evasion",
        on = "incoming_damage",
        when = "ev.tags.attack and " .. FROM_ANOTHER,
        chance = "pick(evasion > 0, min(evasion / (evasion + ev.source.accuracy), max_evade_chance), 0)",
        cancel = true,
        emit = "evaded",
      },
      {
        name = "thorns",
        on = "took_damage",
        when = "ev.tags.attack and thorns > 0 and " .. FROM_ANOTHER,
        to = "source",
        damage = { amount = "thorns", type = "physical", tags = "thorns", raw = true },
      },
      {
        name = "leech",
        on = "dealt_damage",
        when = "not (ev.tags.periodic or ev.tags.thorns or ev.on_self)",
        heal = { amount = "amount * leech", tags = "leech" },
      },
    },
  }
end

---@param trait rpg.TraitOptions
---@return boolean
local function rolls(trait)
  for _, step in ipairs(trait.steps or {}) do
    if step.roll then
      return true
    end
  end
  return false
end

-- A game's own "combat" replaces what acts on every hit. The ranges are `combat.hit`'s, and are rolled all the same.
local own_trait = rpg.definition("trait", "combat")
if not own_trait then
  rpg.trait("combat", trait_with({ name = "conversion", convert = "converted_to_TYPE" }))
elseif not rolls(own_trait) then
  common.provide("trait", "combat ranges", { each = true, priority = 100, steps = { RANGE } })
end

combat.hit = rpg.hit
combat.explain = rpg.explain_hit
combat.expected = rpg.expected_hit
combat.against = rpg.against

---Declares a further damage type, with a resistance and the other stats that `fire` has.
---@param name string
---@param options? { tags: rpg.Tags?, label: string?, text: string? } Its `tags` are those that
---every part of this type has, such as `"elemental"`.
function combat.damage_type(name, options)
  check.value(name, "string", "name")
  damage_types.define(name, check.options(options, { tags = "tags?", label = "string?", text = "string?" }))
  if rpg.definition("trait", ORDERED_CONVERSION) then
    common.provide("stat", "extra_" .. common.identifier(name), { min = 0 })
  end
end

---Replaces the default conversion with one that also has the stats `extra_TYPE`, and can have an order.
---@param options? { order: string[]? } Damage goes on from each of these types to the later ones.
function combat.conversion(options)
  local order = check.options(options, { order = "list?" }).order
  for _, name in ipairs(rpg.definitions("damage_type")) do
    local key = common.identifier(name)
    if rpg.definition("stat", "converted_to_" .. key) then
      common.provide("stat", "extra_" .. key, { min = 0 })
    end
  end
  local step = { name = "conversion", convert = "converted_to_TYPE", extra = "extra_TYPE", order = order }
  -- As the later trait of its group, it takes the place of "combat". A game's own "combat" stays, and gains the step.
  rpg.trait(ORDERED_CONVERSION, own_trait and { each = true, priority = 100, steps = { step } } or trait_with(step))
end

---The chance that a target evades an attack, for character sheets and for choosing targets.
---@param attacker rpg.Entity
---@param target rpg.Entity
---@param tags? rpg.Tags Default `"attack"`.
---@return number? chance
---@return "gone"? reason
function combat.evade_chance(attacker, target, tags)
  check.value(attacker, "entity", "attacker")
  check.value(target, "entity", "target")
  if not (attacker.valid and target.valid) then
    return nil, "gone"
  end
  local query = { tags = tags or "attack", target = target }
  local evasion = target:get("evasion", query)
  if evasion <= 0 then
    return 0
  end
  return math.min(evasion / (evasion + attacker:get("accuracy", query)), target:get("max_evade_chance", query))
end

return combat
