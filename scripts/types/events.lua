---@meta _
-- Events, and the fields of those that are built in.

---@class rpg.Entity
local Entity = {}

---One table goes through all the stages of an event, so a hook may add fields for later ones.
---@class rpg.Event
---@field cancel? boolean Set it to end the dispatch, and to stop a hit or buff that has yet to land.
---@field [string] any

---Until it lands, hooks may change `parts` or else `amount`, and add to `tags`.
---@class rpg.HitEvent: rpg.Event
---@field source? rpg.Entity
---@field target rpg.Entity
---@field amount number The sum of the parts; once it has landed, the life removed.
---@field parts table<string, number> By damage type. An absent type reads 0.
---@field type string Of the largest part.
---@field tags table<string, true>
---@field absorbed? number Once it has landed.
---@field overkill? number Once it has landed.

---@class rpg.HealEvent: rpg.Event
---@field source? rpg.Entity
---@field target rpg.Entity
---@field amount number `taking_heal` may change it; afterwards, the life restored.
---@field tags table<string, true>
---@field overheal? number Once it has landed.

---Hooks may change `duration` and `stacks`.
---@class rpg.NewBuffEvent: rpg.Event
---@field name string
---@field source? rpg.Entity
---@field tags table<string, true>
---@field duration? number Nil: permanent.
---@field stacks integer

---@class rpg.BuffEvent: rpg.Event
---@field name string
---@field source? rpg.Entity
---@field tags table<string, true>
---@field buff rpg.Effect
---@field reason? rpg.FinishReason For `lost_buff`.
---@field dispeller? rpg.Entity For `lost_buff`.

---@class rpg.GearEvent: rpg.Event
---@field item rpg.Item
---@field slot string

---Of `cast_started`, `ability_used` and `ability_interrupted`, which the first ability declares.
---@class rpg.AbilityEvent: rpg.Event
---@field ability string
---@field target? rpg.Target
---@field tags table<string, true> The ability's.
---@field reason? string For `ability_interrupted`.

---Declares an event, for `on_NAME` hooks and rules.
---@param name string
---@param options? rpg.EventOptions
function rpg.event(name, options) end

---Runs this entity's hooks now, and queues the rules.
---@param event string
---@param fields? table
---@return rpg.Event? ev A copy of `fields`, as the hooks left it.
---@return rpg.Refusal? reason
function Entity:emit(event, fields) end

---Emits later, unless the entity is despawned first.
---@param seconds number
---@param event string
---@param fields? table Copied now.
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:emit_after(seconds, event, fields) end
