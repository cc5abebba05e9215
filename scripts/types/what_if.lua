---@meta _
-- What-ifs.

---@class rpg.Entity
local Entity = {}

---One of `equip`, `unequip`, `grant`, `revoke`, `apply` and `modify`, with its options.
---@class rpg.Change
---@field equip? rpg.Item|string
---@field slot? string For `equip`. Default: the base's own.
---@field unequip? string A slot.
---@field grant? string A trait.
---@field revoke? string A trait.
---@field apply? string A buff.
---@field params? table<string, number> For `grant` and `apply`.
---@field stacks? integer For `apply`.
---@field source? rpg.Entity For `apply`.
---@field modify? rpg.Modifier|rpg.Modifier[]

---Makes changes, looks, and takes them back without a trace.
---@param change rpg.Change|rpg.Change[]
---@param read? fun(e: rpg.Entity): ... Runs while they are in force, and may only read.
---@return any ... What `read` returns; or, by name, `{ before =, after = }` of each stat and flag that would differ.
function Entity:what_if(change, read) end
