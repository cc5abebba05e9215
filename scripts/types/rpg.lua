---@meta rpg
-- The script API, for editors that speak to the Lua language server. These files are never run.
-- This one has the module and the world; those beside it add a topic each.

---Rules for role-playing games. A typo is an error, at once. What play can cause, such as acting on
---the dead, is not: the call returns `nil, reason`.
---@class rpg
rpg = {}

---A constant, or a string in Lua's expression syntax: `"0.1 * max_hp"`.
---@alias rpg.Formula number|boolean|string

---One name, a list of them, or a set such as `ev.tags`. Dots nest tags: `"debuff.stun"` is a `"debuff"`.
---@alias rpg.Tags string|string[]|table<string, boolean>

---@alias rpg.Refusal "gone"|"dead"|"alive"|"immune"|"cancelled"|"clearing"|"expired"|"protected"|"loop"|"overload"

---@alias rpg.FinishReason
---| "expired"
---| "removed"
---| "dispelled"
---| "cleared"
---| "consumed"
---| "replaced"
---| "death"
---| "despawn"
---| "revoked"
---| "unequipped"

---A modifier, watcher, grant or timer.
---@class rpg.Handle
---@field valid boolean False once it has ended.
local Handle = {}

---Ends it.
---@return boolean removed False if it had ended already.
function Handle:remove() end

-- The world -----------------------------------------------------------------------------------------------------------

---Lets time pass. For the main script and tests: an error in a rule or hook.
---@param ticks? integer Default 1.
function rpg.tick(ticks) end

---Starts a new, empty world without definitions. `require` then runs content again.
---@param options? { tick_rate?: number, seed?: integer } What is left out is as the host set it.
function rpg.reset(options) end

---Runs a content module again and swaps in its definitions. On an error the old ones stay.
---@param module string The name that `require` was given.
---@return any value What the module returned, which `require` gives from now on.
function rpg.reload(module) end

---The number of the tick: 0 before the first.
---@return integer
function rpg.now() end

---The same in seconds.
---@return number
function rpg.time() end

---Ticks a second.
---@return number
function rpg.tick_rate() end

---As `math.random`, from the world's seeded generator.
---@overload fun(): number
---@overload fun(m: integer): integer
---@param m integer
---@param n integer
---@return integer
function rpg.random(m, n) end

---True with this probability.
---@param probability number From 0 to 1.
---@return boolean
function rpg.chance(probability) end

---Ends the simulation after this tick.
---@param outcome? string|number|boolean|rpg.Entity An entity stands for its name.
function rpg.stop(outcome) end

---Adds to a figure that simulations report.
---@param name string
---@param value number
function rpg.metric(name, value) end

---A hash of all that a save would hold. It skips what cannot be saved.
---@return string
function rpg.checksum() end

---Writes the state of play as JSON. Between ticks only.
---@return string text
---@return string[] waiting_rules Those that have a waiting run.
function rpg.save() end

---@class rpg.LoadOptions
---@field rename? table<string, string> From names in the save to what they are called now.
---@field drop? string[] What the save holds under these names is left out.
---@field on_load? table<string, "restart"|"drop"> By rule: its waiting runs do this in place of going on.

---Replaces the state of play with a save's. If it fails, it changes nothing. Between ticks only.
---@param text string
---@param options? rpg.LoadOptions
function rpg.load(text, options) end

---All that belongs to these entities, as text. It changes nothing. Between ticks only.
---@param entities rpg.Entity|rpg.Entity[]
---@return string text
---@return string[] waiting_rules Those that have a waiting run on them.
function rpg.export(entities) end

---Exports the entities and despawns them, for a move: none of their hooks or rules runs here again. Between ticks only.
---@param entities rpg.Entity|rpg.Entity[]
---@return string? text
---@return string[]|"busy"|"protected" waiting_rules Or, without a text, the reason.
function rpg.export_and_despawn(entities) end

---@class rpg.ImportOptions: rpg.LoadOptions
---@field elapsed? number Seconds that pass for their durations, cooldowns and waits.

---Adds an export's entities to the world, under new ids. If it fails, it changes nothing. Between ticks only.
---@param text string
---@param options? rpg.ImportOptions
---@return rpg.Entity[] entities In the order in which they were exported.
function rpg.import(text, options) end

---@class rpg.Report
---@field code "script"|"budget"|"loop"|"overload"|"limit"
---@field message string
---@field count integer How often it happened.

---Returns, and clears, the errors that rules, conditions, hooks and watchers have reported.
---@return rpg.Report[]
function rpg.errors() end

---@alias rpg.DefinitionKind
---| "stat"
---| "flag"
---| "resource"
---| "var"
---| "damage_type"
---| "event"
---| "buff"
---| "trait"
---| "item"
---| "affix"
---| "archetype"
---| "rule"
---| "ability"

---The names of one kind, in order of definition, those built in first.
---@param kind rpg.DefinitionKind
---@return string[]
function rpg.definitions(kind) end

---A copy of the options as a script gave them; for a variable, `{ default = value }`.
---@param kind rpg.DefinitionKind
---@param name string
---@return table?
function rpg.definition(kind, name) end

---Keeps a table's contents out of saves and checksums, and a load from changing them: for a cache or a log.
---@generic T: table
---@param table T
---@return T table
function rpg.transient(table) end

---The known name that a misspelt one most likely means, as in the engine's "did you mean".
---@param word string
---@param known string[]
---@return string? name Nil if none is near enough.
---@return integer? edits How many letters differ.
function rpg.suggest(word, known) end

---A new table for what a module works out from definitions. A reload or a reset empties it.
---@return table
function rpg.memo() end

---For keeping a cache up to date: the entities that have spawned, died, revived, or changed a tag or one of the values
---since the call that gave `mark`, oldest first. It may list others, and which is no part of a save.
---@param values string|string[]
---@param mark? integer
---@return rpg.Entity[]? changed Nil without a mark, or if it is too old, as after a load: any may have changed.
---@return integer mark For the next call.
function rpg.changed(values, mark) end

return rpg
