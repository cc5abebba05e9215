---@meta _
-- Items, affixes and sheets.

---@class rpg.Entity
local Entity = {}

---Plain data, which scripts can keep, copy and save.
---@class rpg.Item
---@field base string
---@field level number
---@field affixes rpg.ItemAffix[]

---@class rpg.ItemAffix
---@field name string
---@field params? table<string, number>

---Defines an item base.
---@param name string
---@param options? rpg.ItemOptions
function rpg.item(name, options) end

---Both ends are included. `step` defaults to 1 between whole numbers, else 0.01.
---@alias rpg.Range { [1]: number, [2]: number, step?: number }

---@param name string
---@param options? rpg.AffixOptions
function rpg.affix(name, options) end

---@class rpg.SheetOptions
---@field encoding? string Of a file that is not UTF-8 and has no byte-order mark, such as `"gbk"` or `"windows-1252"`.
---@field decimal? "."|"," The decimal mark, where the sheet's own numbers do not tell.
---@field header_row? integer The header's row, as the spreadsheet numbers it.
---@field skip? integer How many rows below the header hold no data.
---@field columns? table<string, string> The key to use for a header.

---@class rpg.TableOptions: rpg.SheetOptions
---@field types? table<string, "text"|"number"> What a column holds, by its key.

---Reads a CSV or TSV file. Rows are keyed by header: lower case, with `_` for spaces. An empty cell is nil.
---@param path string Below a script folder.
---@param options? rpg.TableOptions
---@return table<string, string|number>[] rows
function rpg.read_table(path, options) end

---@class rpg.AffixSheetOptions: rpg.SheetOptions
---@field filters? boolean Whether the columns `only`, `any_of` and `none_of` hold modifiers' tags, or are notes.
---@field triggers? boolean Whether the columns `on`, `chance`, `apply` and the like declare triggers, or are notes.
---@field loot? boolean Whether the columns `not_on` and `affix_tags` hold tags for rolling, or are notes.
---@field labels? boolean Whether the column `label` holds the names that players see, or is notes.

---Defines an affix from each row of a sheet. A sheet with an error defines nothing.
---@param path string Below a script folder.
---@param options? rpg.AffixSheetOptions
---@return string[] names
function rpg.affix_table(path, options) end

---Builds an item. The params that are not given are rolled.
---@param base string
---@param options? { level?: number, affixes?: (string|rpg.ItemAffix)[] }
---@return rpg.Item
function rpg.make(base, options) end

---@class rpg.RollOptions
---@field level? number Default 1.
---@field affixes? integer How many to draw, beside the kept ones. Default 0, or 1 with `force`.
---@field max_prefixes? integer The base's own limit holds too.
---@field max_suffixes? integer
---@field tags? rpg.Tags That weights see beside the base's.
---@field keep? (string|rpg.ItemAffix)[] Affixes that it starts with. They take up room, and rule out their groups.
---@field force? string|boolean Refuses a roll that would add no affix. With a tag, the first affix drawn has it.

---Builds an item with affixes drawn by weight; fewer than asked for when none is left.
---Only a roll with `keep` or `force` can be refused, and then the item is nil.
---@param base string
---@param options? rpg.RollOptions
---@return rpg.Item item
---@return "full"|"unavailable"|nil reason
function rpg.roll(base, options) end

---The exact chance of each affix on what `rpg.roll` would give, by name.
---@param base string
---@param options? rpg.RollOptions
---@return table<string, number>? odds
---@return "full"|"unavailable"|nil reason
function rpg.affix_odds(base, options) end

---The item is read now; later changes to its table do nothing.
---@param item rpg.Item|string An item, or the name of a base.
---@param slot? string Default: the base's own.
---@return rpg.Item? displaced
---@return rpg.Refusal? reason
function Entity:equip(item, slot) end

---@param slot string
---@return rpg.Item? removed
---@return rpg.Refusal? reason
function Entity:unequip(slot) end

---@param slot string
---@return rpg.Item?
function Entity:item(slot) end

---The items that it wears, by slot.
---@return table<string, rpg.Item>
function Entity:equipment() end
