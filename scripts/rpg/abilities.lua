-- The engine's abilities, with the usual two controls: a stun interrupts, and a silence keeps one from starting.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"

---@class rpg.abilities
local abilities = {}

common.provide("flag", "stunned")
common.provide("flag", "silenced")
common.provide("flag", "casting")
common.provide("stat", "cooldown_rate", { base = 1, min = 0, label = "Cooldown rate" })
common.provide("event", "cast_started")
common.provide("event", "ability_used")
common.provide("event", "ability_interrupted")

---@class rpg.abilities.Options: rpg.AbilityOptions
---@field while_silenced? boolean Silence does not block it.
---@field while_stunned? boolean A stun neither blocks nor interrupts it.

-- Formulas are left to the engine, since they may read the ability's own level.
local OPTIONS = {
  cost = "table?",
  cooldown = "any?",
  charges = "any?",
  shares = "any?",
  cast_time = "any?",
  channel_time = "any?",
  channel_period = "any?",
  range = "any?",
  when = "any?",
  tags = "tags?",
  toggle = "string?",
  learned = "boolean?",
  blocked_by = "tags?",
  interrupted_by = "tags?",
  while_silenced = "boolean?",
  while_stunned = "boolean?",
  on_use = "function?",
  on_channel = "function?",
  label = "string?",
  text = "string?",
}

---@param flags rpg.Tags?
---@param usual string
---@param is_waived boolean?
---@return string[]
local function with_usual(flags, usual, is_waived)
  local list = common.tag_list(flags)
  if not is_waived then
    table.insert(list, 1, usual)
  end
  return list
end

---Defines an ability, and values named after it: `NAME_cooldown`, `NAME_charges`, `NAME_ready` and others.
---@param name string
---@param options? rpg.abilities.Options
function abilities.define(name, options)
  local given = check.options(options, OPTIONS)
  if not given.learned then
    check.value(given.when, "condition?", "when")
  end
  given.interrupted_by = with_usual(given.interrupted_by, "stunned", given.while_stunned)
  given.blocked_by = with_usual(given.blocked_by, "silenced", given.while_silenced)
  given.while_stunned, given.while_silenced = nil, nil
  rpg.ability(name, given)
end

abilities.cooldown = rpg.cooldown
abilities.use = rpg.use_ability
abilities.can_use = rpg.can_use_ability
abilities.interrupt = rpg.interrupt
abilities.reset = rpg.reset_cooldown
abilities.learn = rpg.learn_ability
abilities.forget = rpg.forget_ability
abilities.inspect = rpg.inspect_ability
abilities.list = rpg.list_abilities

return abilities
