---@meta _
-- Text for players.

---@class rpg.Wording
---@field label? string Its name for players.
---@field text? string Its line of a tooltip, with `{formula}`s.

---@class rpg.ArchetypeOptions: rpg.SpawnOptions
---@field label? string|number|boolean A string is its name for players. Anything else is for a value called `label`.
---@field text? string|number|boolean Likewise, its line of a tooltip.

---@alias rpg.DescribedKind rpg.DefinitionKind|"cooldown"|"rarity"|"unique"|"set"|"drop table"|"proc"

---@class rpg.LabelOptions
---@field locale? string `"de-AT"` falls back to `"de"`, and then to the source text.

---A definition's label, or else its name.
---@param kind rpg.DescribedKind
---@param name string
---@param options? rpg.LabelOptions
---@return string
function rpg.label(kind, name, options) end

---@class rpg.DescribeOptions: rpg.LabelOptions
---@field keys? boolean Each line is an `rpg.Line`, in place of a string.
---@field base? boolean For an item: its base's line comes first.

---@class rpg.DescribeDefinitionOptions: rpg.LabelOptions
---@field keys? boolean The line is an `rpg.Line`, in place of a string.
---@field of? rpg.Entity Whose values the text reads. Default: the world's.
---@field source? rpg.Entity For a buff.
---@field stacks? integer For a buff. Default 1.
---@field params? table<string, number> For an effect.

---@class rpg.Line
---@field key string The source text.
---@field values table<string, number|boolean> By the formulas in the key's braces.
---@field name string What `{name}` stands for.
---@field text string In the locale, with its numbers.

---The lines of a tooltip: one for each affix of an item, or one for an effect, a display or a definition.
---@param subject rpg.Item|string|rpg.Effect|rpg.Display
---@param options? rpg.DescribeOptions
---@return string[]|rpg.Line[]
---@overload fun(kind: rpg.DescribedKind, name: string, options?: rpg.DescribeDefinitionOptions): string[]|rpg.Line[]
function rpg.describe(subject, options) end

---@class rpg.StringSheetOptions
---@field encoding? string Of a file that is not UTF-8 and has no byte-order mark.
---@field header_row? integer The header's row, as the spreadsheet numbers it.
---@field skip? integer How many rows below the header hold no data.
---@field columns? table<string, string> The locale, `"key"` or `"notes"` to use for a header.

---Reads translations: a `key` column, and a column for each locale. A mistake in the sheet is only a warning.
---@param path string Below a script folder.
---@param options? rpg.StringSheetOptions
function rpg.strings(path, options) end
