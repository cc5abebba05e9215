---@meta _
-- What buffs, traits, items and affixes share; and traits.

---@class rpg.Entity
local Entity = {}

---A buff, trait, item or affix at work on one entity. Its fields stay readable after it finishes.
---@class rpg.Effect
---@field name string
---@field owner rpg.Entity
---@field source? rpg.Entity
---@field data table For scripts to keep anything in.
---@field valid boolean False once it has finished.
---@field active boolean False while it is dormant.
---@field params table<string, number> Read-only: see `set_params`.
---@field tags table<string, true> Read-only.
---@field stacks integer Read-only: see `add_stacks`.
---@field remaining? number Seconds; nil is permanent. Assigning 0 expires it now.
---@field period? number Assigning it counts from the next firing on.
---@field shield? number The points left. Can be assigned.
---@field paused boolean Assigning true stops both its timers.
---@field item? rpg.Item Of an item or affix.
---@field slot? string Of an item or affix.
local Effect = {}

---@param params table<string, number> Those left out keep their values.
---@return true?
---@return rpg.Refusal? reason
function Effect:set_params(params) end

---Leaves the timer alone. At 0 stacks the buff is consumed.
---@param count integer
---@return true?
---@return rpg.Refusal? reason
function Effect:add_stacks(count) end

---Finishes a buff.
---@return boolean removed False if it had finished already.
function Effect:remove() end

---@alias rpg.Hook fun(self: rpg.Effect, ev: rpg.Event)
---@alias rpg.HitHook fun(self: rpg.Effect, ev: rpg.HitEvent)
---@alias rpg.HealHook fun(self: rpg.Effect, ev: rpg.HealEvent)

---`on_NAME` is a hook for any declared event: it runs at once, inside the call that raised the event, and may not wait.
---@class rpg.Hooks
---@field on_start? fun(self: rpg.Effect)
---@field on_finish? fun(self: rpg.Effect, reason: rpg.FinishReason)
---@field on_tick? fun(self: rpg.Effect, share: number) `share` is 1, or less for a `partial` firing.
---@field on_refresh? fun(self: rpg.Effect) A buff has been applied again.
---@field on_activate? fun(self: rpg.Effect) It is dormant no longer.
---@field on_deactivate? fun(self: rpg.Effect) It has turned dormant.
---@field on_dealing_damage? rpg.HitHook On the source, before scaling.
---@field on_incoming_damage? rpg.HitHook On the target, before `taken`.
---@field on_taking_damage? rpg.HitHook On the target, before shields.
---@field on_dying? rpg.HitHook At 0 life. Raise it to cheat death.
---@field on_took_damage? rpg.HitHook
---@field on_dealt_damage? rpg.HitHook
---@field on_died? rpg.HitHook
---@field on_killed? rpg.HitHook
---@field on_taking_heal? rpg.HealHook
---@field on_took_heal? rpg.HealHook
---@field on_dealt_heal? rpg.HealHook
---@field on_receiving_buff? fun(self: rpg.Effect, ev: rpg.NewBuffEvent)
---@field on_gained_buff? fun(self: rpg.Effect, ev: rpg.BuffEvent)
---@field on_lost_buff? fun(self: rpg.Effect, ev: rpg.BuffEvent)
---@field on_equipped? fun(self: rpg.Effect, ev: rpg.GearEvent)
---@field on_unequipped? fun(self: rpg.Effect, ev: rpg.GearEvent)
---@field on_spawned? rpg.Hook
---@field on_despawned? rpg.Hook
---@field on_revived? rpg.Hook
---@field on_loaded? rpg.Hook
---@field on_cast_started? fun(self: rpg.Effect, ev: rpg.AbilityEvent)
---@field on_ability_used? fun(self: rpg.Effect, ev: rpg.AbilityEvent)
---@field on_ability_interrupted? fun(self: rpg.Effect, ev: rpg.AbilityEvent)

---Whether it has a buff or trait with this name or tag.
---@param name_or_tag string
---@return boolean
function Entity:has(name_or_tag) end

---Defines a lasting effect outside the buff pool: a base rule of the game, or a passive skill.
---@param name string
---@param options? rpg.TraitOptions
function rpg.trait(name, options) end

---The entity has one instance, with the params last given, until every grant is removed.
---@param trait string
---@param options? { params?: table<string, number> }
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:grant(trait, options) end

---All its traits, or those with a tag, oldest first.
---@param tag? string
---@return rpg.Effect[]
function Entity:traits(tag) end

---Removes every grant.
---@param trait string
---@return boolean? finished Whether that ended the trait.
---@return rpg.Refusal? reason
function Entity:revoke(trait) end
