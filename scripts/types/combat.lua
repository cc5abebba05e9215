---@meta _
-- Damage and healing.

---@class rpg.Entity
local Entity = {}

---@param name string
---@param options? rpg.DamageTypeOptions
function rpg.damage_type(name, options) end

---Gives more tags to a damage type that another module has defined.
---@param damage_type string
---@param tags rpg.Tags
function rpg.tag_damage_type(damage_type, tags) end

---From now on, a hit with a source gets the tag `"vs.TAG"` if its target has this tag, or an active buff with it.
---@param tag string
---@return string hit_tag `"vs.TAG"`, for `only`.
function rpg.against(tag) end

---@class rpg.DamageOptions
---@field source? rpg.Entity
---@field type? string Default `"untyped"`.
---@field tags? rpg.Tags
---@field raw? boolean Skips the source's hooks and scaling.

---@param amount number|table<string, number> A number, or the parts of one hit by damage type.
---@param options? rpg.DamageOptions
---@return number? removed The life removed.
---@return rpg.Refusal? reason
function Entity:take_damage(amount, options) end

---@class rpg.HitOptions
---@field damage? table<string, number|number[]> By type, a number or `{ low, high }`: the bases to roll from.
---@field tags? rpg.Tags Default `"attack"`.

---Deals a hit whose amounts come from the attacker's steps that `roll`.
---@param attacker rpg.Entity
---@param target rpg.Entity
---@param options? rpg.HitOptions
---@return number? removed The life removed.
---@return rpg.Refusal? reason
function rpg.hit(attacker, target, options) end

---@class rpg.ExplainedStep
---@field name string
---@field from? string The buff, trait, item or affix; nil for one of the engine's own steps.
---@field active boolean
---@field note? string What it did besides changing the amounts, or why it did nothing.
---@field before number
---@field after number
---@field parts table<string, number> After it, by damage type.

---`tostring` of it is a table for people.
---@class rpg.HitExplanation
---@field removed number The life that it would remove.
---@field cancelled boolean
---@field steps rpg.ExplainedStep[]

---How `take_damage` would go now, step by step. It changes nothing, and so runs no hook.
---@param amount number|table<string, number>
---@param options? rpg.DamageOptions
---@return rpg.HitExplanation?
---@return rpg.Refusal? reason
function Entity:explain_damage(amount, options) end

---The same for `rpg.hit`, with the dice that it would roll.
---@param attacker rpg.Entity
---@param target rpg.Entity
---@param options? rpg.HitOptions
---@return rpg.HitExplanation?
---@return rpg.Refusal? reason
function rpg.explain_hit(attacker, target, options) end

---`tostring` of it is a breakdown for people.
---@class rpg.HitExpectation
---@field amount number The mean before shields, whatever life is left. A cancelled hit counts as 0.
---@field parts table<string, number> The same by damage type.
---@field hit_chance number The chance that no step cancels it.
---@field exact boolean False if the dice had too many outcomes to visit each.
---@field uncounted string[] The functions and actions that would run before it lands.

---The mean of `rpg.hit` over all its dice. It draws none, changes nothing and runs no hook.
---@param attacker rpg.Entity
---@param target rpg.Entity
---@param options? rpg.HitOptions
---@return rpg.HitExpectation?
---@return rpg.Refusal? reason
function rpg.expected_hit(attacker, target, options) end

---@param amount number
---@param options? { source?: rpg.Entity, tags?: rpg.Tags }
---@return number? restored The life restored.
---@return rpg.Refusal? reason
function Entity:heal(amount, options) end

---@param life? number Default: full.
---@return true?
---@return rpg.Refusal? reason
function Entity:revive(life) end
