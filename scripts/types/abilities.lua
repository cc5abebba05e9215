---@meta _
-- Abilities and cooldowns.

---Where an ability is aimed. Any other value is handed to its callbacks as it is.
---@alias rpg.Target rpg.Entity|{ x?: number, y?: number, z?: number }|any

---Why an ability cannot be used: one of these, or the name of the flag that blocks it.
---@alias rpg.AbilityRefusal rpg.Refusal|"casting"|"unlearned"|"unavailable"|"cooldown"|"cost"|"target"|"range"|string

---Each number is a formula on the caster, and the base of a stat that is read with the ability's tags.
---@class rpg.AbilityOptions
---@field tags? rpg.Tags For `only`, and for modifiers such as `{ tag = "cooldown.fire", inc = -0.1 }`.
---@field cost? table<string, rpg.Formula> By resource. Paid when it takes effect.
---@field cooldown? rpg.Formula Seconds for a charge to come back.
---@field charges? rpg.Formula Default 1.
---@field shares? string|string[] Cooldowns, or other abilities, of which it takes a charge too.
---@field cast_time? rpg.Formula Seconds before it takes effect.
---@field channel_time? rpg.Formula Seconds for which it then goes on.
---@field channel_period? rpg.Formula Seconds between calls of `on_channel`. Default 1.
---@field range? rpg.Formula The greatest distance to its target. Default: any.
---@field when? rpg.Formula It is unavailable while this is false.
---@field blocked_by? string|string[] Flags. While one is true, it cannot be started.
---@field interrupted_by? string|string[] Flags that block it, and end its cast or channel too.
---@field toggle? string A buff that using it puts on, and using it again takes off.
---@field learned? boolean Only those who have learned it can use it. Its formulas can read `NAME_level`.
---@field on_use? fun(caster: rpg.Entity, target: rpg.Target) It takes effect.
---@field on_channel? fun(caster: rpg.Entity, target: rpg.Target)

---Defines an ability, and values named after it: `NAME_cooldown`, `NAME_charges`, `NAME_ready` and others.
---@param name string
---@param options? rpg.AbilityOptions
function rpg.ability(name, options) end

---@class rpg.CooldownOptions
---@field duration rpg.Formula Seconds for a charge to come back.
---@field charges? rpg.Formula Default 1.
---@field tags? rpg.Tags
---@field starts_with_cast? boolean As a global cooldown does. Otherwise it starts when the ability takes effect.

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
