-- Abilities with costs, cooldowns, charges, cast times and channelling.
-- Each number of an ability is a stat, its cooldown is a chase, and a cast in progress is a buff.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local registry = require "rpg.internal.registry"("ability")

---@class rpg.abilities
local abilities = {}

common.provide("flag", "stunned")
common.provide("flag", "silenced")
common.provide("flag", "casting")
common.provide("stat", "cooldown_rate", { base = 1, min = 0 })
common.provide("event", "cast_started")
common.provide("event", "ability_used")
common.provide("event", "ability_interrupted")

---@alias rpg.abilities.Refusal
---| "gone"
---| "dead"
---| "stunned"
---| "silenced"
---| "casting"
---| "cooldown"
---| "cost"
---| "unavailable"
---| "target"

---@class rpg.abilities.Options
---@field cost? table<string, rpg.Formula> By resource.
---@field cooldown? rpg.Formula Seconds to regain one charge. Default 0.
---@field charges? rpg.Formula Default 1.
---@field cast_time? rpg.Formula Seconds before it takes effect. Default 0.
---@field channel_time? rpg.Formula Seconds for which it goes on afterwards.
---@field channel_period? rpg.Formula Seconds between calls of `on_channel`. Default 1.
---@field when? rpg.Formula It is `"unavailable"` while this is false.
---@field tags? rpg.Tags For modifiers, as in `{ tag = "cooldown.fire", inc = -0.2 }`, and for its events.
---@field while_silenced? boolean Silence does not block it.
---@field while_stunned? boolean A stun neither blocks nor interrupts it.
---@field on_use? fun(caster: rpg.Entity, target: any) When it takes effect.
---@field on_channel? fun(caster: rpg.Entity, target: any)

local OPTIONS = {
  cost = "table?",
  cooldown = "formula?",
  charges = "formula?",
  cast_time = "formula?",
  channel_time = "formula?",
  channel_period = "formula?",
  when = "condition?",
  tags = "tags?",
  while_silenced = "boolean?",
  while_stunned = "boolean?",
  on_use = "function?",
  on_channel = "function?",
}

---@class rpg.internal.Ability: rpg.abilities.Options
---@field name string
---@field key string What the names of its values begin with.
---@field needs { holds: string, otherwise: rpg.abilities.Refusal }[] In the order in which they are reported.

---@param ability rpg.internal.Ability
---@param resource string
---@return string
local function cost_stat(ability, resource)
  return ("%s_%s_cost"):format(ability.key, resource)
end

---@param target any
---@return boolean
local function is_despawned(target)
  return check.is_entity(target) and not target.valid
end

---@param ability rpg.internal.Ability
---@param caster rpg.Entity
---@param target any
---@param waived? rpg.abilities.Refusal
---@return rpg.abilities.Refusal?
local function obstacle(ability, caster, target, waived)
  if not caster.valid then
    return "gone"
  end
  if not caster[ability.key .. "_ready"] then
    local is_explained = false
    for _, need in ipairs(ability.needs) do
      if not caster:eval(need.holds) then
        if need.otherwise ~= waived then
          return need.otherwise
        end
        is_explained = true
      end
    end
    if not is_explained then
      return "unavailable" -- a modifier has set the flag
    end
  end
  return is_despawned(target) and "target" or nil
end

---@param ability rpg.internal.Ability
---@param caster rpg.Entity
---@param event string
---@param fields table
local function announce(ability, caster, event, fields)
  fields.ability, fields.tags = ability.name, {}
  for _, tag in ipairs(common.tag_list(ability.tags)) do
    for stop in (tag .. "."):gmatch("()%.") do
      fields.tags[tag:sub(1, stop - 1)] = true
    end
  end
  caster:emit(event, fields)
end

-- Charges -------------------------------------------------------------------------------------------

---Starts the timer for the next charge that is missing. Without a cooldown they all come back at once.
---@param ability rpg.internal.Ability
---@param caster rpg.Entity
local function recharge(ability, caster)
  local key = ability.key
  local cooldown = caster[key .. "_cooldown"]
  if cooldown == 0 or caster[key .. "_spent"] <= 0 then
    caster[key .. "_spent"], caster[key .. "_ready_in"] = 0, 0
    return
  end
  caster[key .. "_ready_in"] = cooldown
  caster:chase(key .. "_ready_in", 0, { rate = "cooldown_rate" })
  if not caster:has("recharging " .. ability.name) then
    caster:grant("recharging " .. ability.name)
  end
end

---@param ability rpg.internal.Ability
---@param caster rpg.Entity
local function pay(ability, caster)
  local spent = ability.key .. "_spent"
  local costs = {}
  for resource in pairs(ability.cost) do
    costs[resource] = caster[cost_stat(ability, resource)] -- all read first: one may depend on another's resource
  end
  caster[spent] = caster[spent] + 1
  if caster[ability.key .. "_ready_in"] <= 0 then
    recharge(ability, caster)
  end
  for _, resource in ipairs(check.keys(costs)) do
    caster[resource] = caster[resource] - costs[resource]
  end
end

-- Casting and channelling ---------------------------------------------------------------------------

---@param stage rpg.Effect
---@param reason string
local function break_off(stage, reason)
  stage.data.reason = reason
  stage:remove()
end

---Starts a cast or channel. Hooks run as its buff arrives, and may stun the caster or start another one first.
---@param ability rpg.internal.Ability
---@param caster rpg.Entity
---@param verb "casting"|"channelling"
---@param target any
---@return rpg.Effect?
---@return rpg.Refusal? reason
local function begin(ability, caster, verb, target)
  local stage, reason = caster:apply(verb .. " " .. ability.name)
  if stage and stage.valid then
    stage.data.target = target
    if caster.stunned and not ability.while_stunned then
      break_off(stage, "stunned")
    elseif caster:buffs("casting")[1] ~= stage then
      break_off(stage, "casting")
    end
  end
  return stage, reason
end

---@param ability rpg.internal.Ability
---@param caster rpg.Entity
---@param target any
local function take_effect(ability, caster, target)
  pay(ability, caster)
  if ability.channel_time and caster[ability.key .. "_channel_time"] > 0 then
    begin(ability, caster, "channelling", target)
  end
  if ability.on_use then
    ability.on_use(caster, target)
  end
  announce(ability, caster, "ability_used", { target = target })
end

local FINISH_REASONS = { death = "dead", despawn = "gone" }

---The buff for a cast or a channel.
---@param ability rpg.internal.Ability
---@param duration string
---@param complete? fun(stage: rpg.Effect): rpg.abilities.Refusal?
---@return rpg.BuffOptions
local function stage_options(ability, duration, complete)
  return {
    duration = duration,
    tags = "casting",
    modifiers = { { "casting", set = true } },
    watch = {
      stunned = function(stage, stunned)
        if stunned and not ability.while_stunned then
          break_off(stage, "stunned")
        end
      end,
    },
    on_finish = function(stage, finish)
      local reason ---@type string?
      if finish ~= "expired" then
        reason = stage.data.reason or FINISH_REASONS[finish] or "interrupted"
      elseif complete then
        reason = complete(stage)
      end
      if reason then
        announce(ability, stage.owner, "ability_interrupted", { target = stage.data.target, reason = reason })
      end
    end,
  }
end

---@param ability rpg.internal.Ability
local function define_stages(ability)
  rpg.buff("casting " .. ability.name, stage_options(ability, ability.key .. "_cast_time", function(cast)
    local reason = obstacle(ability, cast.owner, cast.data.target, "silenced")
    if not reason then
      take_effect(ability, cast.owner, cast.data.target)
    end
    return reason
  end))
  if not ability.channel_time then
    return
  end
  local options = stage_options(ability, ability.key .. "_channel_time")
  options.period = ability.key .. "_channel_period"
  options.on_tick = function(channel)
    local target = channel.data.target
    if is_despawned(target) then
      break_off(channel, "target")
    elseif ability.on_channel then
      ability.on_channel(channel.owner, target)
    end
  end
  rpg.buff("channelling " .. ability.name, options)
end

-- Defining ------------------------------------------------------------------------------------------

---@param ability rpg.internal.Ability
local function define_numbers(ability)
  local key = ability.key
  local function stat(role, base, least, round)
    rpg.stat(key .. "_" .. role, {
      base = base, min = least, round = round, tags = common.stat_tags({ role }, ability.tags),
    })
  end
  stat("cooldown", ability.cooldown, 0)
  stat("max_charges", ability.charges or 1, 0, "floor")
  stat("cast_time", ability.cast_time, 0)
  if ability.channel_time then
    stat("channel_time", ability.channel_time, 0)
    stat("channel_period", ability.channel_period or 1, 0)
  end
  for _, resource in ipairs(check.keys(ability.cost)) do
    rpg.stat(cost_stat(ability, resource), {
      base = ability.cost[resource], min = 0, tags = common.stat_tags({ "cost", resource .. "_cost" }, ability.tags),
    })
  end
  rpg.var(key .. "_spent", 0)
  rpg.var(key .. "_ready_in", 0)
  rpg.stat(key .. "_charges", { base = ("%s_max_charges - %s_spent"):format(key, key), min = 0 })
  rpg.trait("recharging " .. ability.name, {
    when = key .. "_ready_in <= 0",
    reentrant = true,
    on_activate = function(self)
      self.owner[key .. "_spent"] = self.owner[key .. "_spent"] - 1
      recharge(ability, self.owner)
    end,
  })
end

---@param ability rpg.internal.Ability
local function define_readiness(ability)
  local formulas = {}
  local function need(holds, otherwise)
    ability.needs[#ability.needs + 1] = { holds = holds, otherwise = otherwise }
    formulas[#formulas + 1] = "(" .. holds .. ")"
  end
  need("alive", "dead")
  if not ability.while_stunned then
    need("not stunned", "stunned")
  end
  if not ability.while_silenced then
    need("not silenced", "silenced")
  end
  need("not casting", "casting")
  if ability.when ~= nil then
    need(tostring(ability.when), "unavailable")
  end
  need(ability.key .. "_charges >= 1", "cooldown")
  for _, resource in ipairs(check.keys(ability.cost)) do
    local comparison = check.defined("resource", resource).life and ">" or ">=" -- paying never kills
    need(("%s %s %s"):format(resource, comparison, cost_stat(ability, resource)), "cost")
  end
  rpg.flag(ability.key .. "_ready", { base = table.concat(formulas, " and ") })
end

---Defines an ability, and values named after it: `NAME_cooldown`, `NAME_charges`, `NAME_ready` and others.
---@param name string
---@param options? rpg.abilities.Options
function abilities.define(name, options)
  check.value(name, "string", "name")
  local ability = check.options(options, OPTIONS) --[[@as rpg.internal.Ability]]
  local costs = {}
  for resource, cost in pairs(ability.cost or {}) do
    check.defined("resource", resource)
    check.value(cost, "formula", resource)
    costs[resource] = cost
  end
  if (ability.on_channel or ability.channel_period) and not ability.channel_time then
    check.fail("ability '%s' needs a 'channel_time' to channel", name)
  end
  ability.name, ability.key, ability.cost, ability.needs = name, common.identifier(name), costs, {}
  registry:define(name, ability)
  define_numbers(ability)
  define_readiness(ability)
  define_stages(ability)
end

-- Using ---------------------------------------------------------------------------------------------

---Whether `use` would succeed now.
---@param caster rpg.Entity
---@param name string
---@param target? any
---@return true?
---@return rpg.abilities.Refusal? reason
function abilities.can_use(caster, name, target)
  check.value(caster, "entity", "caster")
  local reason = obstacle(registry:get(name), caster, target)
  if reason then
    return nil, reason
  end
  return true
end

---Uses an ability, or starts to cast it. The cost and the charge are taken when it takes effect.
---@param caster rpg.Entity
---@param name string
---@param target? any An entity, a point, or anything else that `data` can hold. It is handed to the callbacks.
---@return true?
---@return rpg.abilities.Refusal|rpg.Refusal|nil reason
function abilities.use(caster, name, target)
  check.value(caster, "entity", "caster")
  local ability = registry:get(name)
  local reason = obstacle(ability, caster, target)
  if reason then
    return nil, reason
  end
  if caster[ability.key .. "_cast_time"] == 0 then
    take_effect(ability, caster, target)
    return true
  end
  local cast, refusal = begin(ability, caster, "casting", target)
  if not cast then
    return nil, refusal
  elseif cast.valid then
    announce(ability, caster, "cast_started", { target = target })
  end
  return true
end

---Ends the cast or channel in progress.
---@param caster rpg.Entity
---@param reason? string For `ability_interrupted`. Default `"interrupted"`.
---@return true?
---@return "gone"|"idle"|nil reason
function abilities.interrupt(caster, reason)
  check.value(caster, "entity", "caster")
  check.value(reason, "string?", "reason")
  local stage = caster.valid and caster:buffs("casting")[1]
  if not stage then
    return nil, caster.valid and "idle" or "gone"
  end
  break_off(stage, reason or "interrupted")
  return true
end

---Gives back every charge of an ability.
---@param caster rpg.Entity
---@param name string
---@return true?
---@return "gone"? reason
function abilities.reset(caster, name)
  check.value(caster, "entity", "caster")
  local ability = registry:get(name)
  if not caster.valid then
    return nil, "gone"
  end
  caster[ability.key .. "_spent"] = 0
  recharge(ability, caster)
  return true
end

return abilities
