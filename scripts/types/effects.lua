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

---@class rpg.ShieldOptions
---@field amount? rpg.Formula Points of its own; a buff is consumed with them.
---@field resource? string In their place: this pays, as far as it can.
---@field share? number Of each hit, for a resource. Default 1.
---@field type? string Only damage of this type.

---@class rpg.AuraOptions
---@field buff string Kept on each living entity in range, with the carrier as source.
---@field radius rpg.Formula
---@field affects? "allies"|"enemies"|"all" Allies share the carrier's team, and include it.
---@field linger? number Seconds for which one that leaves keeps the buff.
---@field each? string Only entities with this tag.
---@field params? table<string, rpg.Formula> The buff's, evaluated on the carrier.

---@class rpg.TriggeredBuff
---@field buff string
---@field duration? rpg.Formula In place of the buff's own.
---@field stacks? rpg.Formula Default 1.
---@field params? table<string, rpg.Formula>

---What an effect does on an event of its owner, in the order listed here. Its formulas have `ev`, and read stats with
---the event's tags. One that is "by part" is evaluated for each part of a hit: `amount` is that part, and `TYPE` in a
---name stands for its type.
---@class rpg.EffectTrigger
---@field name? string For messages and explanations.
---@field on? string An event. For a step, the default is `"dealing_damage"`.
---@field when? rpg.Formula
---@field chance? rpg.Formula From 0 to 1.
---@field cooldown? rpg.Formula Seconds. It is the owner's, and outlasts the effect.
---@field roll? rpg.Formula|rpg.Formula[] By part: what `rpg.hit` starts from, or `{ low, high }`. Takes no `on`.
---@field tag? rpg.Tags Added to the hit or heal.
---@field convert? rpg.Formula By part: the share that turns into `type`, or into `TYPE`.
---@field extra? rpg.Formula By part: the share that is gained as that type.
---@field order? string[] Damage is converted on from each of these types to the later ones, and is scaled as each.
---@field part? rpg.Formula By part: what it becomes.
---@field type? string Confines `roll` and `part` to this damage type; for `convert` and `extra`, the new one.
---@field amount? rpg.Formula What the whole hit or heal becomes, given `ev.amount`.
---@field duration? rpg.Formula Of the buff that is being received, given `ev.duration`.
---@field cancel? boolean Stops the hit, heal or buff.
---@field to? "owner"|"source"|"target" Who gets `damage`, `heal`, `apply` and `emit`. Default `"owner"`.
---@field damage? rpg.Formula|{ amount: rpg.Formula, type?: string, tags?: rpg.Tags, raw?: boolean }
---@field heal? rpg.Formula|{ amount: rpg.Formula, tags?: rpg.Tags }
---@field apply? string|rpg.TriggeredBuff A buff.
---@field emit? string A declared event, with this one's `source` and `target` as its fields.
---@field run? rpg.Hook

---@alias rpg.Hook fun(self: rpg.Effect, ev: rpg.Event)
---@alias rpg.HitHook fun(self: rpg.Effect, ev: rpg.HitEvent)
---@alias rpg.HealHook fun(self: rpg.Effect, ev: rpg.HealEvent)

---What buffs, traits, items and affixes share. `on_NAME` is a hook for any declared event: it runs at
---once, inside the call that raised the event, and may not wait.
---@class rpg.EffectOptions
---@field modifiers? rpg.Modifier[] In force while the effect is active.
---@field params? table<string, number> Named numbers and their defaults, for formulas and `self.params`.
---@field tags? rpg.Tags
---@field when? rpg.Formula The effect is dormant while this is false.
---@field immune? rpg.Tags Refuses buffs with these tags.
---@field shield? rpg.Formula|rpg.ShieldOptions Absorbs damage.
---@field period? rpg.Formula Seconds between firings: `damage`, `heal`, then `on_tick`.
---@field damage? rpg.Formula|{ amount: rpg.Formula, type?: string, tags?: rpg.Tags } Raw, and tagged `periodic`.
---@field heal? rpg.Formula
---@field partial? boolean Expiry between two firings fires once more, for the share of a period that has passed.
---@field aura? rpg.AuraOptions
---@field steps? rpg.EffectTrigger[] Changes to a hit, heal or buff before it lands.
---@field triggers? rpg.EffectTrigger[] Responses to events, which need no function.
---@field watch? table<string, fun(self: rpg.Effect, new: any, old: any)> By the name of the owner's value.
---@field rules? rpg.EffectRule[] On the owner. Their runs end with the effect.
---@field priority? number Hooks run highest first, then oldest first. Default 0.
---@field reentrant? boolean Whether a hook may run inside itself.
---@field on_start? fun(self: rpg.Effect)
---@field on_finish? fun(self: rpg.Effect, reason: rpg.FinishReason)
---@field on_tick? fun(self: rpg.Effect, share: number) `share` is 1, or less for a `partial` firing.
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

---@class rpg.TraitOptions: rpg.EffectOptions
---@field each? string|boolean Entities with this tag, or all, always have it.
---@field group? string Of the traits in one, `each` gives an entity only the last declared that selects it.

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

---Removes every grant.
---@param trait string
---@return boolean? finished Whether that ended the trait.
---@return rpg.Refusal? reason
function Entity:revoke(trait) end
