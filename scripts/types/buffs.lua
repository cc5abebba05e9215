---@meta _
-- Buffs.

---@class rpg.Entity
local Entity = {}

---@param name string
---@param options? rpg.BuffOptions
function rpg.buff(name, options) end

---@class rpg.ApplyOptions
---@field source? rpg.Entity
---@field stacks? integer Default 1.
---@field duration? number In place of the buff's own.
---@field params? table<string, number>

---Applies a buff, or refreshes the instance that is there.
---@param buff string
---@param options? rpg.ApplyOptions
---@return rpg.Effect?
---@return rpg.Refusal? reason
function Entity:apply(buff, options) end

---The oldest instance.
---@param name string
---@return rpg.Effect?
function Entity:buff(name) end

---All its buffs, or those with a tag, oldest first.
---@param tag? string
---@return rpg.Effect[]
function Entity:buffs(tag) end

---Summed over the instances.
---@param buff string
---@return integer
function Entity:stacks(buff) end

---Finishes every instance.
---@param name string
---@return integer? finished
---@return rpg.Refusal? reason
function Entity:remove_buff(name) end

---Finishes buffs with a tag, newest first.
---@param tag string
---@param count? integer Default: all.
---@param options? { source?: rpg.Entity } `lost_buff` has the source as `ev.dispeller`.
---@return integer? finished
---@return rpg.Refusal? reason
function Entity:dispel(tag, count, options) end

---Leaves no buff but those that it keeps, not even what `on_finish` hooks add meanwhile.
---@param options? { keep?: rpg.Tags }
---@return integer? finished
---@return rpg.Refusal? reason
function Entity:clear_buffs(options) end
