---@meta _
-- Entities: spawning, finding and tagging them, and the relations between their teams.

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
---@param options? rpg.ArchetypeOptions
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

---@alias rpg.Relation "allies"|"enemies"|"neutral"

---A circle; or, with `toward`, a cone or a line. Edges are inside.
---@class rpg.AreaOptions
---@field from rpg.Entity|rpg.Point The origin. An entity never finds itself.
---@field radius number Of a line: its length.
---@field toward? rpg.Entity|rpg.Point An entity to aim at, or a direction of any length.
---@field angle? number Makes a cone: degrees from edge to edge, up to 360.
---@field width? number Makes a line: from edge to edge.
---@field tag? string
---@field affects? rpg.Relation|"all" By their relation to `team`. Default "all".
---@field team? number Default: that of `from`.
---@field limit? integer Only so many, the nearest.

---The living in an area, nearest to its origin first, then oldest.
---@param options rpg.AreaOptions
---@return rpg.Entity[]
function rpg.query(options) end

---It holds both ways. Queries and displays follow at once, and auras in the next tick.
---@param team number
---@param other number
---@param relation rpg.Relation
function rpg.set_relation(team, other, relation) end

---A team is its own ally, and by default every other team's enemy.
---@param team number
---@param other number
---@return rpg.Relation
function rpg.relation(team, other) end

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
