---@meta _
-- Abilities and cooldowns.

---Where an ability is aimed. Any other value is handed to its callbacks as it is.
---@alias rpg.Target rpg.Entity|{ x?: number, y?: number, z?: number }|any

---Why an ability cannot be used: one of these, or the name of the flag that blocks it.
---@alias rpg.AbilityRefusal rpg.Refusal|"casting"|"unlearned"|"unavailable"|"cooldown"|"cost"|"target"|"range"|string

---Defines an ability, and values named after it: `NAME_cooldown`, `NAME_charges`, `NAME_ready` and others.
---@param name string
---@param options? rpg.AbilityOptions
function rpg.ability(name, options) end

---Defines a cooldown for abilities to share, with the values `NAME_cooldown`, `NAME_ready_in` and others.
---@param name string
---@param options rpg.CooldownOptions
function rpg.cooldown(name, options) end

---Uses an ability, starts to cast it, or switches it off.
---@param caster rpg.Entity
---@param ability string
---@param target? rpg.Target
---@return true?
---@return rpg.AbilityRefusal? reason
function rpg.use_ability(caster, ability, target) end

---Refuses as `use_ability` would, and changes nothing.
---@param caster rpg.Entity
---@param ability string
---@param target? rpg.Target
---@return true?
---@return rpg.AbilityRefusal? reason
function rpg.can_use_ability(caster, ability, target) end

---Ends the cast or channel in progress.
---@param caster rpg.Entity
---@param reason? string For the event `ability_interrupted`. Default `"interrupted"`.
---@return true?
---@return rpg.Refusal|"idle"|nil reason
function rpg.interrupt(caster, reason) end

---Gives back every charge.
---@param caster rpg.Entity
---@param name string An ability, or a shared cooldown.
---@return true?
---@return rpg.Refusal? reason
function rpg.reset_cooldown(caster, name) end

---@param caster rpg.Entity
---@param ability string One that is `learned`.
---@param level? number Default 1. Level 0 forgets it.
---@return true?
---@return rpg.Refusal? reason
function rpg.learn_ability(caster, ability, level) end

---Ends its cast too, and switches it off.
---@param caster rpg.Entity
---@param ability string One that is `learned`.
---@return true?
---@return rpg.Refusal? reason
function rpg.forget_ability(caster, ability) end

---@class rpg.AbilityInfo
---@field name string
---@field ready boolean
---@field reason? rpg.AbilityRefusal Why it is not ready.
---@field level? number Of one that is `learned`.
---@field charges number In hand.
---@field max_charges number
---@field cooldown number Seconds for a whole charge.
---@field ready_in number Seconds until the next charge.
---@field casting boolean It is being cast or channelled.
---@field target? rpg.Target Of its cast or channel.
---@field on boolean It is a toggle that is switched on.

---@param caster rpg.Entity
---@param ability string
---@return rpg.AbilityInfo
function rpg.inspect_ability(caster, ability) end

---Those that an entity has learned and those that are open to all, in order of definition.
---@param caster rpg.Entity
---@return rpg.AbilityInfo[]
function rpg.list_abilities(caster) end
