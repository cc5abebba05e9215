-- Damage ranges, critical hits, evasion, armour, resistances, conversion, leech and thorns.
-- All but the ranges act on every hit, also on one made with `take_damage`.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local damage_types = require "rpg.internal.damage_types"

---@class rpg.combat
local combat = {}

common.provide("stat", "crit_chance", { min = 0, max = 1 })
common.provide("stat", "crit_multiplier", { base = 1.5, min = 1 })
common.provide("stat", "accuracy", { base = 100, min = 0 })
common.provide("stat", "evasion", { min = 0 })
common.provide("stat", "max_evade_chance", { base = 0.75, min = 0, max = 1 })
common.provide("stat", "leech", { min = 0 })
common.provide("stat", "thorns", { min = 0 })
common.provide("event", "evaded")

---A hit's tag, by the tag of the target that calls for it. Only those that content has asked for: the engine keeps
---every combination of tags that it meets, and those of all a target's buffs would be without number.
---@type table<string, string>
local against_tags = {}

---@param target rpg.Entity
---@param tag string
---@return boolean
local function bears(target, tag)
  for _, buff in ipairs(target:buffs(tag)) do
    if buff.active then
      return true
    end
  end
  return target:is(tag)
end

---Reads a stat as one part of a hit sees it: with the hit's tags and that part's type.
---@param entity rpg.Entity
---@param stat string
---@param hit rpg.HitEvent
---@param damage_type string
---@return number
local function read_for_part(entity, stat, hit, damage_type)
  local tags = hit.tags
  local before = tags[damage_type]
  tags[damage_type] = true
  local value = entity:get(stat, { tags = tags })
  tags[damage_type] = before
  return value
end

---The parts of a hit after conversion. What has been converted is not converted again.
---@param attacker rpg.Entity
---@param hit rpg.HitEvent
---@return table<string, number>
local function converted_parts(attacker, hit)
  local types, parts = damage_types.list(), {}
  for from, amount in pairs(hit.parts) do
    local shares, total = {}, 0
    for index, stats in ipairs(amount > 0 and types or {}) do
      shares[index] = stats.type ~= from and read_for_part(attacker, stats.converted, hit, from) or 0
      total = total + shares[index]
    end
    for index, share in ipairs(total > 0 and shares or {}) do
      local to = types[index].type
      parts[to] = (parts[to] or 0) + amount * share / math.max(1, total)
    end
    parts[from] = (parts[from] or 0) + amount * math.max(0, 1 - total)
  end
  return parts
end

---@param attacker rpg.Entity
---@param hit rpg.HitEvent
---@return number multiplier
local function roll_critical(attacker, hit)
  local query = { tags = hit.tags }
  local chance = attacker:get("crit_chance", query)
  if hit.tags.critical or chance > 0 and rpg.chance(chance) then
    hit.tags.critical = true
    return attacker:get("crit_multiplier", query)
  end
  return 1
end

---@param attacker rpg.Entity
---@param target rpg.Entity
---@param tags rpg.Tags
---@return number
local function evade_chance(attacker, target, tags)
  local query = { tags = tags }
  local evasion = target:get("evasion", query)
  if evasion <= 0 then
    return 0
  end
  return math.min(evasion / (evasion + attacker:get("accuracy", query)), target:get("max_evade_chance", query))
end

---@param hit rpg.HitEvent
---@return rpg.Entity? attacker Nil unless the hit is an attack by another entity that is still there.
local function attacker_of(hit)
  local source = hit.source
  return hit.tags.attack and source and source.valid and source ~= hit.target and source or nil
end

-- Ahead of the game's own hooks, so that they see the tags and are spared the hits that miss.
common.provide("trait", "combat", {
  each = true,
  priority = 100,
  reentrant = true,

  on_dealing_damage = function(self, hit)
    for tag, hit_tag in pairs(against_tags) do
      hit.tags[hit_tag] = bears(hit.target, tag) or hit.tags[hit_tag]
    end
    local multiplier = roll_critical(self.owner, hit)
    for damage_type, amount in pairs(converted_parts(self.owner, hit)) do
      hit.parts[damage_type] = amount * multiplier
    end
  end,

  on_incoming_damage = function(self, hit)
    local attacker = attacker_of(hit)
    local chance = attacker and evade_chance(attacker, self.owner, hit.tags) or 0
    if chance > 0 and rpg.chance(chance) then
      hit.cancel = true
      self.owner:emit("evaded", { source = attacker })
    end
  end,

  on_took_damage = function(self, hit)
    local attacker = attacker_of(hit)
    local thorns = attacker and self.owner:get("thorns", { tags = hit.tags }) or 0
    if attacker and thorns > 0 then
      attacker:take_damage(thorns, { source = self.owner, type = "physical", tags = "thorns", raw = true })
    end
  end,

  on_dealt_damage = function(self, hit)
    if hit.tags.periodic or hit.tags.thorns or hit.target == self.owner then
      return
    end
    local leeched = 0
    for damage_type, amount in pairs(hit.parts) do
      leeched = leeched + (amount > 0 and amount * read_for_part(self.owner, "leech", hit, damage_type) or 0)
    end
    if leeched > 0 then
      self.owner:heal(leeched, { source = self.owner, tags = "leech" })
    end
  end,
})

---The tag of hits on a target that has `tag`, or an active buff with it: `only = combat.against("burn")`.
---Like a definition, the call belongs where content is loaded, and is not part of a save.
---@param tag string
---@return string hit_tag `"vs."` and the tag.
function combat.against(tag)
  check.value(tag, "string", "tag")
  rpg.world:is(tag) -- the engine refuses here what is no tag, and not at every hit
  against_tags[tag] = "vs." .. tag
  return against_tags[tag]
end

---Declares a further damage type, with a resistance and the other stats that `fire` has.
---@param name string
function combat.damage_type(name)
  check.value(name, "string", "name")
  damage_types.define(name)
end

---@class rpg.combat.HitOptions
---@field damage? table<string, number|number[]> By type, a number or `{ low, high }`. Default: the attacker's own.
---@field tags? rpg.Tags Default `"attack"`, the tag that evasion and thorns answer to.

local HIT_OPTIONS = { damage = "table?", tags = "tags?" }

---@param damage table<string, number|number[]>
---@return table<string, number> parts Rolled for the types that have no range stats.
local function roll_plain_parts(damage)
  local parts = {}
  for damage_type, range in pairs(damage) do
    check.defined("damage_type", damage_type)
    check.value(range, "range", damage_type)
  end
  for damage_type, range in pairs(damage) do
    if not damage_types.stats_of(damage_type) then
      parts[damage_type] = common.between(common.ends(range))
    end
  end
  return parts
end

---Rolls each type's damage between the attacker's `TYPE_min` and `TYPE_max`, and deals it as one hit.
---@param attacker rpg.Entity
---@param target rpg.Entity
---@param options? rpg.combat.HitOptions
---@return number? removed The life removed.
---@return rpg.Refusal? reason `"cancelled"` if the target evaded.
function combat.hit(attacker, target, options)
  check.value(attacker, "entity", "attacker")
  check.value(target, "entity", "target")
  local given = check.options(options, HIT_OPTIONS)
  local damage, tags = given.damage, given.tags or "attack"
  local parts = roll_plain_parts(damage or {})
  if not attacker.valid then
    return nil, "gone"
  end
  for _, stats in ipairs(damage_types.list()) do
    local low, high ---@type number?, number?
    if damage then
      low, high = common.ends(damage[stats.type] or 0)
    end
    parts[stats.type] = common.between(
      attacker:get(stats.min, { tags = tags, base = low }),
      attacker:get(stats.max, { tags = tags, base = high })
    )
  end
  return target:take_damage(parts, { source = attacker, tags = tags })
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
  return evade_chance(attacker, target, tags or "attack")
end

return combat
