---@meta rpg
-- The script API, for editors that speak to the Lua language server. This file is never run.
-- luacheck: globals rpg, ignore 241 (a class's table is only ever added to)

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

-- Entities ------------------------------------------------------------------------------------------

---One entity always has the same handle. Declared values are its fields: `e.attack`, `e.hp = 50`.
---@class rpg.Entity
---@field id integer 1, 2, ... never reused.
---@field name string
---@field valid boolean False once it is despawned.
---@field alive boolean
---@field team number
---@field x number
---@field y number
---@field z number
---@field tags table<string, true> Read-only, with the parents of dotted tags.
---@field data table For scripts to keep anything in.
---@field [string] any
local Entity = {}

---The entity that holds global values. No query, `each` or trait includes it.
---@type rpg.Entity
rpg.world = nil

---The functions that the game offers, by name. They take and give numbers, booleans, strings,
---entities and nil.
---@type table<string, function>
rpg.host = {}

---Any other key names a value: a stat's or flag's base, a resource's or variable's value.
---@class rpg.SpawnOptions
---@field archetype? string What is given here comes on top of it.
---@field tags? rpg.Tags
---@field traits? string[]
---@field buffs? string[]
---@field items? (rpg.Item|string)[] Items, or the names of bases.
---@field team? number
---@field x? number
---@field y? number
---@field z? number
---@field [string] any

---`{ x = 1, y = 2 }` or `{ 1, 2 }`. What is left out is 0.
---@alias rpg.Point { x?: number, y?: number, z?: number }|number[]

---Names a kind of entity, for `rpg.spawn(name, { archetype = ... })`.
---@param name string
---@param options? rpg.SpawnOptions
function rpg.archetype(name, options) end

---@param name string
---@param options? rpg.SpawnOptions
---@return rpg.Entity entity Nil only inside hooks that have run into the `loop` limit.
---@return rpg.Refusal? reason
function rpg.spawn(name, options) end

---@param id integer
---@return rpg.Entity?
function rpg.entity(id) end

---The oldest entity of that name.
---@param name string
---@return rpg.Entity?
function rpg.find(name) end

---All entities, or those with a tag, oldest first.
---@param tag? string
---@return rpg.Entity[]
function rpg.entities(tag) end

---The living within a radius, nearest first, then oldest; not the entity at the centre.
---@param centre rpg.Entity|rpg.Point
---@param radius number
---@param tag? string
---@return rpg.Entity[]
function rpg.near(centre, radius, tag) end

---Whether it has this tag, or one nested in it.
---@param tag string
---@return boolean
function Entity:is(tag) end

---Traits, resources and rules with an `each` follow.
---@param tag string
---@return true?
---@return rpg.Refusal? reason
function Entity:add_tag(tag) end

---Removes the tags nested in it too.
---@param tag string
---@return true?
---@return rpg.Refusal? reason
function Entity:remove_tag(tag) end

---@param other rpg.Entity|rpg.Point
---@return number
function Entity:distance(other) end

---Takes effect at once. Its values stay readable until the end of the tick that handles `despawned`.
---@return true?
---@return rpg.Refusal? reason
function Entity:despawn() end

-- Values --------------------------------------------------------------------------------------------

---@class rpg.StatOptions
---@field base? rpg.Formula Default 0.
---@field min? rpg.Formula
---@field max? rpg.Formula
---@field round? "none"|"floor"|"ceil"|"nearest"
---@field tags? rpg.Tags For modifiers that name a tag.

---Declares a number that is worked out from its base and its modifiers.
---@param name string
---@param options? rpg.StatOptions
function rpg.stat(name, options) end

---Declares a boolean that modifiers `set`.
---@param name string
---@param options? { base?: rpg.Formula }
function rpg.flag(name, options) end

---@class rpg.ResourceOptions
---@field max? rpg.Formula Without it the resource is unbounded, and starts at 0.
---@field start? number Default: full.
---@field regen? rpg.Formula Per second, for the living.
---@field life? boolean Damage drains it, and at 0 the entity dies.
---@field on_max_change? "clamp"|"ratio"|"shift" Keep the value, keep the share, or move by as much.
---@field each? string|boolean Only entities with this tag have it.

---Declares an amount between 0 and a maximum, such as life or mana.
---@param name string
---@param options? rpg.ResourceOptions
function rpg.resource(name, options) end

---Declares a number or boolean that scripts assign.
---@param name string
---@param default? number|boolean Default 0.
function rpg.var(name, default) end

---A stat's or flag's base.
---@param name string
---@return any
function Entity:base(name) end

---@param name string
---@param value number|boolean
---@return true?
---@return rpg.Refusal? reason
function Entity:set_base(name, value) end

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

---Moves a variable, resource or coordinate to a target, in place of any chase that it had.
---@param name string
---@param target rpg.Formula Followed live when chasing by rate.
---@param options { rate?: rpg.Formula, duration?: number } One of the two: per second, or in seconds.
---@return true?
---@return rpg.Refusal? reason
function Entity:chase(name, target, options) end

---Leaves the value where it is.
---@param name string
---@return true?
---@return rpg.Refusal? reason
function Entity:stop_chase(name) end

-- Modifiers -----------------------------------------------------------------------------------------

---`{ "attack", add = 10, inc = 0.3 }`. The operations apply in the order listed here.
---@class rpg.Modifier
---@field [1]? string The stat or flag.
---@field tag? string In its place: every stat with this tag.
---@field base? rpg.Formula Replaces the base.
---@field add? rpg.Formula Summed.
---@field inc? rpg.Formula Summed, then multiplies as 1 + inc.
---@field more? rpg.Formula Each multiplies as 1 + more.
---@field final? rpg.Formula Added after multiplying.
---@field at_least? rpg.Formula
---@field at_most? rpg.Formula
---@field set? rpg.Formula Replaces the result. The only operation on a flag.
---@field when? rpg.Formula The modifier is suspended while this is false.
---@field only? rpg.Tags It counts only in a query or hit that has all of these.
---@field part? "flat"|"inc" What a `more` or `set` acts on, in place of the whole.
---@field scope? "item" An `inc` or `more` scales only what its own item adds.
---@field priority? number Of several `base` or `set`, the highest wins, then the newest.

---@class rpg.Query
---@field tags? rpg.Tags Counts each `only` modifier whose tags are all among these.
---@field base? number Starts from this, in place of the stat's base.

---@class rpg.ExplainedModifier
---@field op "base"|"add"|"inc"|"more"|"final"|"at_least"|"at_most"|"set"
---@field value number|boolean
---@field from? string The buff, affix, item, trait or label.
---@field active boolean
---@field why? string Why it is inactive.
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

-- Damage and healing --------------------------------------------------------------------------------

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

-- Events --------------------------------------------------------------------------------------------

---One table goes through all the stages of an event, so a hook may add fields for later ones.
---@class rpg.Event
---@field cancel? boolean Set it to end the dispatch, and to stop a hit or buff that has yet to land.
---@field [string] any

---Until it lands, hooks may change `parts` or else `amount`, and add to `tags`.
---@class rpg.HitEvent: rpg.Event
---@field source? rpg.Entity
---@field target rpg.Entity
---@field amount number The sum of the parts; once it has landed, the life removed.
---@field parts table<string, number> By damage type. An absent type reads 0.
---@field type string Of the largest part.
---@field tags table<string, true>
---@field absorbed? number Once it has landed.
---@field overkill? number Once it has landed.

---@class rpg.HealEvent: rpg.Event
---@field source? rpg.Entity
---@field target rpg.Entity
---@field amount number `taking_heal` may change it; afterwards, the life restored.
---@field tags table<string, true>
---@field overheal? number Once it has landed.

---Hooks may change `duration` and `stacks`.
---@class rpg.NewBuffEvent: rpg.Event
---@field name string
---@field source? rpg.Entity
---@field tags table<string, true>
---@field duration? number Nil: permanent.
---@field stacks integer

---@class rpg.BuffEvent: rpg.Event
---@field name string
---@field source? rpg.Entity
---@field tags table<string, true>
---@field buff rpg.Effect
---@field reason? rpg.FinishReason For `lost_buff`.
---@field dispeller? rpg.Entity For `lost_buff`.

---@class rpg.GearEvent: rpg.Event
---@field item rpg.Item
---@field slot string

---Declares an event, for `on_NAME` hooks and rules.
---@param name string
function rpg.event(name) end

---Runs this entity's hooks now, and queues the rules.
---@param event string
---@param fields? table
---@return rpg.Event? ev A copy of `fields`, as the hooks left it.
---@return rpg.Refusal? reason
function Entity:emit(event, fields) end

---Emits later, unless the entity is despawned first.
---@param seconds number
---@param event string
---@param fields? table Copied now.
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:emit_after(seconds, event, fields) end

-- Effects -------------------------------------------------------------------------------------------

---A buff, trait, item or affix at work on one entity. Its fields stay readable after it finishes.
---@class rpg.Effect
---@field name string
---@field owner rpg.Entity
---@field source? rpg.Entity
---@field data table For scripts to keep anything in.
---@field valid boolean False once it has finished.
---@field active boolean False while it is dormant.
---@field params table<string, number> Read-only: see `set_params`.
---@field tags table<string, true> Read-only.
---@field stacks integer Read-only: see `add_stacks`.
---@field remaining? number Seconds; nil is permanent. Assigning 0 expires it now.
---@field period? number Assigning it counts from the next firing on.
---@field shield? number The points left. Can be assigned.
---@field paused boolean Assigning true stops both its timers.
---@field item? rpg.Item Of an item or affix.
---@field slot? string Of an item or affix.
local Effect = {}

---@param params table<string, number> Those left out keep their values.
---@return true?
---@return rpg.Refusal? reason
function Effect:set_params(params) end

---Leaves the timer alone. At 0 stacks the buff is consumed.
---@param count integer
---@return true?
---@return rpg.Refusal? reason
function Effect:add_stacks(count) end

---Finishes a buff.
---@return boolean removed False if it had finished already.
function Effect:remove() end

---@class rpg.ShieldOptions
---@field amount? rpg.Formula Points of its own; a buff is consumed with them.
---@field resource? string In their place: this pays, as far as it can.
---@field share? number Of each hit, for a resource. Default 1.
---@field type? string Only damage of this type.

---@class rpg.AuraOptions
---@field buff string Kept on each living entity in range, with the carrier as source.
---@field radius rpg.Formula
---@field affects? "allies"|"enemies"|"all" Allies share the carrier's team, and include it.
---@field linger? number Seconds for which one that leaves keeps the buff.
---@field each? string Only entities with this tag.
---@field params? table<string, rpg.Formula> The buff's, evaluated on the carrier.

---@alias rpg.Hook fun(self: rpg.Effect, ev: rpg.Event)
---@alias rpg.HitHook fun(self: rpg.Effect, ev: rpg.HitEvent)
---@alias rpg.HealHook fun(self: rpg.Effect, ev: rpg.HealEvent)

---What buffs, traits, items and affixes share. `on_NAME` is a hook for any declared event: it runs at
---once, inside the call that raised the event, and may not wait.
---@class rpg.EffectOptions
---@field modifiers? rpg.Modifier[] In force while the effect is active.
---@field params? table<string, number> Named numbers and their defaults, for formulas and `self.params`.
---@field tags? rpg.Tags
---@field when? rpg.Formula The effect is dormant while this is false.
---@field immune? rpg.Tags Refuses buffs with these tags.
---@field shield? rpg.Formula|rpg.ShieldOptions Absorbs damage.
---@field period? rpg.Formula Seconds between firings: `damage`, `heal`, then `on_tick`.
---@field damage? rpg.Formula|{ amount: rpg.Formula, type?: string, tags?: rpg.Tags } Raw, and tagged `periodic`.
---@field heal? rpg.Formula
---@field aura? rpg.AuraOptions
---@field watch? table<string, fun(self: rpg.Effect, new: any, old: any)> By the name of the owner's value.
---@field rules? rpg.EffectRule[] On the owner. Their runs end with the effect.
---@field priority? number Hooks run highest first, then oldest first. Default 0.
---@field reentrant? boolean Whether a hook may run inside itself.
---@field on_start? fun(self: rpg.Effect)
---@field on_finish? fun(self: rpg.Effect, reason: rpg.FinishReason)
---@field on_tick? fun(self: rpg.Effect)
---@field on_activate? fun(self: rpg.Effect) It is dormant no longer.
---@field on_deactivate? fun(self: rpg.Effect) It has turned dormant.
---@field on_dealing_damage? rpg.HitHook On the source, before scaling.
---@field on_incoming_damage? rpg.HitHook On the target, before `taken`.
---@field on_taking_damage? rpg.HitHook On the target, before shields.
---@field on_dying? rpg.HitHook At 0 life. Raise it to cheat death.
---@field on_took_damage? rpg.HitHook
---@field on_dealt_damage? rpg.HitHook
---@field on_died? rpg.HitHook
---@field on_killed? rpg.HitHook
---@field on_taking_heal? rpg.HealHook
---@field on_took_heal? rpg.HealHook
---@field on_dealt_heal? rpg.HealHook
---@field on_receiving_buff? fun(self: rpg.Effect, ev: rpg.NewBuffEvent)
---@field on_gained_buff? fun(self: rpg.Effect, ev: rpg.BuffEvent)
---@field on_lost_buff? fun(self: rpg.Effect, ev: rpg.BuffEvent)
---@field on_equipped? fun(self: rpg.Effect, ev: rpg.GearEvent)
---@field on_unequipped? fun(self: rpg.Effect, ev: rpg.GearEvent)
---@field on_spawned? rpg.Hook
---@field on_despawned? rpg.Hook
---@field on_revived? rpg.Hook

---Whether it has a buff or trait with this name or tag.
---@param name_or_tag string
---@return boolean
function Entity:has(name_or_tag) end

-- Buffs ---------------------------------------------------------------------------------------------

---@class rpg.BuffOptions: rpg.EffectOptions
---@field duration? rpg.Formula Seconds. None: permanent.
---@field max_stacks? rpg.Formula Default 1. With `instances = "many"`, the most instances.
---@field instances? "one"|"per_source"|"many"
---@field refresh? "longest"|"restart"|"keep"|"extend"|"pandemic" What applying again does to the time left.
---@field reset_period? boolean Applying again starts the period afresh.
---@field on_refresh? fun(self: rpg.Effect)
---@field expire? "all"|"one" `"one"` drops a stack and starts the duration again.
---@field keep_on_death? boolean
---@field live? boolean Reads `source.NAME` afresh each tick, not once when applied.
---@field ends_with_source? boolean It is removed when its source dies or despawns.
---@field group? string Only the strongest of a group acts; the others are dormant.
---@field strength? rpg.Formula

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

-- Traits --------------------------------------------------------------------------------------------

---@class rpg.TraitOptions: rpg.EffectOptions
---@field each? string|boolean Entities with this tag, or all, always have it.

---Defines a lasting effect outside the buff pool: a base rule of the game, or a passive skill.
---@param name string
---@param options? rpg.TraitOptions
function rpg.trait(name, options) end

---The entity has one instance, with the params last given, until every grant is removed.
---@param trait string
---@param options? { params?: table<string, number> }
---@return rpg.Handle?
---@return rpg.Refusal? reason
function Entity:grant(trait, options) end

---Removes every grant.
---@param trait string
---@return boolean? finished Whether that ended the trait.
---@return rpg.Refusal? reason
function Entity:revoke(trait) end

-- Items and affixes ---------------------------------------------------------------------------------

---Plain data, which scripts can keep, copy and save.
---@class rpg.Item
---@field base string
---@field level number
---@field affixes rpg.ItemAffix[]

---@class rpg.ItemAffix
---@field name string
---@field params? table<string, number>

---@class rpg.ItemOptions: rpg.EffectOptions
---@field slot? string
---@field max_prefixes? integer Default 3.
---@field max_suffixes? integer Default 3.

---Defines an item base.
---@param name string
---@param options? rpg.ItemOptions
function rpg.item(name, options) end

---Both ends are included. `step` defaults to 1 between whole numbers, else 0.01.
---@alias rpg.Range { [1]: number, [2]: number, step?: number }

---@class rpg.AffixOptions: rpg.EffectOptions
---@field kind? "prefix"|"suffix"
---@field group? string An item rolls one affix of a group. Default: its own name.
---@field level? number The lowest item level that rolls it. Default 1.
---@field max_level? number
---@field weight? number|{ [1]: string, [2]: number }[] Default 100. In a list, the first tag that the item has decides.
---@field params? table<string, number|rpg.Range>
---@field text? string Its line of the tooltip, with `{formula}`s.

---@param name string
---@param options? rpg.AffixOptions
function rpg.affix(name, options) end

---@class rpg.SheetOptions
---@field encoding? string Of a file that is not UTF-8 or UTF-16, such as `"gbk"` or `"windows-1252"`.
---@field decimal? "."|"," The decimal mark, where the sheet's own numbers do not tell.

---Reads a CSV or TSV file. Rows are keyed by header: lower case, with `_` for spaces. An empty cell is nil.
---@param path string Below a script folder.
---@param options? rpg.SheetOptions
---@return table<string, string|number>[] rows
function rpg.read_table(path, options) end

---Defines an affix from each row of a sheet. A sheet with an error defines nothing.
---@param path string Below a script folder.
---@param options? rpg.SheetOptions
---@return string[] names
function rpg.affix_table(path, options) end

---Builds an item. The params that are not given are rolled.
---@param base string
---@param options? { level?: number, affixes?: (string|rpg.ItemAffix)[] }
---@return rpg.Item
function rpg.make(base, options) end

---Builds an item with affixes drawn by weight; fewer than asked for when none is left.
---@param base string
---@param options? { level?: number, affixes?: integer }
---@return rpg.Item
function rpg.roll(base, options) end

---The tooltip: a line for each affix.
---@param item rpg.Item
---@return string[]
function rpg.describe(item) end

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

-- Rules ---------------------------------------------------------------------------------------------

---A formula on the subject, which costs nothing until an input changes; or a function, which is polled.
---@alias rpg.Condition string|boolean|fun(e: rpg.Entity, ev: rpg.Event, self: rpg.Effect): any

---@class rpg.Trigger
---@field on? string An event. None: an ongoing rule, which triggers when its conditions turn true.
---@field when? rpg.Condition|rpg.Condition[]
---@field busy? "drop"|"parallel"|"restart"|"queue" For a trigger while a run waits. Default: ongoing rules drop.
---@field loop? boolean An ongoing rule triggers again, the tick after a run ends, if the conditions hold.
---@field on_load? "restart"|"drop" What loading a save does with a run that was waiting.

---@class rpg.RuleOptions: rpg.Trigger
---@field each? string|boolean Entities with this tag, or all. None: the world, or any subject of the event.
---@field run fun(e: rpg.Entity, ev: rpg.Event)

---@class rpg.EffectRule: rpg.Trigger
---@field name? string For messages.
---@field run fun(e: rpg.Entity, ev: rpg.Event, self: rpg.Effect)

---@param name string
---@param options rpg.RuleOptions
function rpg.rule(name, options) end

---Inside a run: suspends it.
---@param seconds? number Default: one tick.
---@param mode? "abort_when_false"|"restart_when_true" Default: the rule's conditions are ignored meanwhile.
function rpg.wait(seconds, mode) end

---Inside a run: suspends it until a condition holds, unless it does already.
---@param condition rpg.Condition|rpg.Condition[]
---@param timeout? number
---@return boolean holds False on timeout.
function rpg.wait_until(condition, timeout) end

---Inside a run: suspends it until an event has its turn in the queue.
---@param event string
---@param options? { of?: rpg.Entity, timeout?: number } `of` defaults to the subject.
---@return rpg.Event? ev Nil on timeout or despawn.
function rpg.wait_event(event, options) end

---Inside a run: whether the rule's conditions are true now.
---@return boolean
function rpg.holds() end

---Inside a run: removes a buff, modifier, watcher, grant, timer or display when the run ends, however it ends.
---@generic T
---@param handle T Nil is allowed.
---@return T handle
function rpg.own(handle) end

---Inside a run: whether it is a restart after loading a save.
---@return boolean
function rpg.resumed() end

-- Displays ------------------------------------------------------------------------------------------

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

-- The world -----------------------------------------------------------------------------------------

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
---@return string[] waiting_rules Those that were waiting, and that a load starts again.
function rpg.save() end

---@class rpg.LoadOptions
---@field rename? table<string, string> From names in the save to what they are called now.
---@field drop? string[] What the save holds under these names is left out.

---Replaces the state of play with a save's. If it fails, it changes nothing. Between ticks only.
---@param text string
---@param options? rpg.LoadOptions
function rpg.load(text, options) end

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

---The names of one kind, in order of definition, those built in first.
---@param kind rpg.DefinitionKind
---@return string[]
function rpg.definitions(kind) end

---A copy of the options as a script gave them; for a variable, `{ default = value }`.
---@param kind rpg.DefinitionKind
---@param name string
---@return table?
function rpg.definition(kind, name) end

return rpg
