---@meta _
-- Damage and healing.

---@class rpg.Entity
local Entity = {}

---@class rpg.DamageTypeOptions
---@field scale? string The source's stat that scales damage of this type.
---@field taken? rpg.Formula What the target takes, given `amount` and `source.NAME`.

---@param name string
---@param options? rpg.DamageTypeOptions
function rpg.damage_type(name, options) end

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

---@param amount number
---@param options? { source?: rpg.Entity, tags?: rpg.Tags }
---@return number? restored The life restored.
---@return rpg.Refusal? reason
function Entity:heal(amount, options) end

---@param life? number Default: full.
---@return true?
---@return rpg.Refusal? reason
function Entity:revive(life) end
