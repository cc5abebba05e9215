---@meta _
-- Stats, flags, resources and variables, and their modifiers.

---@class rpg.Entity
local Entity = {}

---Declares a number that is worked out from its base and its modifiers.
---@param name string
---@param options? rpg.StatOptions
function rpg.stat(name, options) end

---Declares a boolean that modifiers `set`.
---@param name string
---@param options? rpg.FlagOptions
function rpg.flag(name, options) end

---Declares an amount between 0 and a maximum, such as life or mana.
---@param name string
---@param options? rpg.ResourceOptions
function rpg.resource(name, options) end

---Declares a number or boolean that scripts assign.
---@param name string
---@param default? number|boolean Default 0.
---@param options? rpg.VariableOptions
function rpg.var(name, default, options) end

---A stat's or flag's base.
---@param name string
---@return any
function Entity:base(name) end

---@param name string
---@param value number|boolean
---@return true?
---@return rpg.Refusal? reason
function Entity:set_base(name, value) end

---Gives a stat or flag the base of its declaration again.
---@param entity rpg.Entity
---@param name string
---@return true?
---@return rpg.Refusal? reason
function rpg.reset_base(entity, name) end

---A resource's maximum; nil if it has none.
---@param resource string
---@return number?
function Entity:max(resource) end

---Evaluates a formula on this entity, now.
---@param formula rpg.Formula
---@return any
function Entity:eval(formula) end

---Calls back when a value has really changed, as the call that changed it settles.
---@param name string
---@param callback fun(new: any, old: any)
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:watch(name, callback) end

---Either `rate` or `duration`.
---@class rpg.ChaseOptions
---@field rate? rpg.Formula Per second.
---@field duration? number Seconds.
---@field follow? boolean With `rate`: reaching a constant target does not end the chase.

---Moves a variable, resource or coordinate to a target, in place of any chase that it had.
---@param name string
---@param target rpg.Formula Followed live when chasing by rate.
---@param options rpg.ChaseOptions
---@return true?
---@return rpg.Refusal? reason
function Entity:chase(name, target, options) end

---Leaves the value where it is.
---@param name string
---@return true?
---@return rpg.Refusal? reason
function Entity:stop_chase(name) end

---`{ "attack", add = 10, inc = 0.3 }`. A modifier whose formulas read `target.NAME` counts
---only where there is a target: in a hit, or in a query that gives one.
---@class rpg.Modifier: rpg.Operands
---@field [1]? string The stat or flag.
---@field tag? string In its place: every stat with this tag.
---@field when? rpg.Formula The modifier is suspended while this is false.
---@field only? rpg.Tags It counts only in a query or hit that has all of these.
---@field any_of? rpg.Tags It counts only with at least one of these.
---@field none_of? rpg.Tags It does not count with any of these.
---@field part? "flat"|"inc" What a `more` or `set` acts on, in place of the whole.
---@field scope? "item" An `inc` or `more` scales only what its own item adds.
---@field priority? number Of several `base` or `set`, the highest wins, then the newest.

---@class rpg.Query
---@field tags? rpg.Tags What modifiers' `only`, `any_of` and `none_of` are tested against.
---@field target? rpg.Entity For modifiers that read `target.NAME`.
---@field base? number Starts from this, in place of the stat's base.

---@class rpg.ExplainedModifier
---@field op rpg.Operation
---@field value number|boolean
---@field from? string The buff, affix, item, trait or label.
---@field active boolean
---@field why? string Why it is inactive.
---@field cycle? string What a cycle makes it see in place of a stat's value.
---@field part? "flat"|"inc"
---@field scope? "item"

---`tostring` of it is a table for people.
---@class rpg.Explanation
---@field value number|boolean
---@field base number|boolean
---@field modifiers rpg.ExplainedModifier[]

---Adds modifiers, as one change.
---@param modifiers rpg.Modifier|rpg.Modifier[]
---@param label? string What `explain` calls them.
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:modify(modifiers, label) end

---Reads a value, as a hit or skill with certain tags sees it.
---@param name string
---@param query? rpg.Query
---@return any
function Entity:get(name, query) end

---A value, and every modifier that has a say in it.
---@param name string
---@param query? rpg.Query
---@return rpg.Explanation
function Entity:explain(name, query) end
