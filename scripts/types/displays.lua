---@meta _
-- Displays.

---As of the end of the last tick. It goes with its entity.
---@class rpg.Display: rpg.Handle
---@field kind string
---@field of rpg.Entity
---@field audience "all"|"owner"|"allies"|"enemies"
---@field text? string
---@field values table<string, number|boolean>
---@field visible boolean

---Describes HUD text, an icon or a visual effect for the host to draw.
---@param options rpg.DisplayOptions
---@return rpg.Display?
---@return rpg.Refusal? reason
function rpg.display(options) end

---All displays, or those whose audience includes a viewer, oldest first.
---@param viewer? rpg.Entity
---@return rpg.Display[]
function rpg.displays(viewer) end
