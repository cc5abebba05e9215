---@meta _
-- Displays.

---@alias rpg.Audience "all"|"owner"|"allies"|"enemies"

---As of the end of the last tick. It goes with its entity.
---@class rpg.Display: rpg.Handle
---@field kind string
---@field of rpg.Entity
---@field audience rpg.Audience
---@field text? string
---@field values table<string, number|boolean>
---@field visible boolean

---@class rpg.DisplayOptions
---@field kind? string The host's own word. Default `"hud"`.
---@field of? rpg.Entity Default: the world.
---@field text? string With `{formula}`, `{formula:.1f}` and `{name}`.
---@field values? table<string, rpg.Formula>
---@field when? rpg.Formula It is visible while this is true.
---@field live? boolean False: evaluated once.
---@field audience? rpg.Audience

---Describes HUD text, an icon or a visual effect for the host to draw.
---@param options rpg.DisplayOptions
---@return rpg.Display?
---@return rpg.Refusal? reason
function rpg.display(options) end

---All displays, or those whose audience includes a viewer, oldest first.
---@param viewer? rpg.Entity
---@return rpg.Display[]
function rpg.displays(viewer) end
