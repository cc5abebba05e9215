-- Who acts next in each fight, and who is acting: a cache for rpg.turns, so that a turn costs no walk of the fight.
-- It holds nothing that cannot be worked out again from the entities, and follows them through rpg.changed.
local rpg = require "rpg"

local turn_order = {}

---The fight among all entities. No tag is empty.
local EVERYONE = ""
turn_order.EVERYONE = EVERYONE

local FOLLOWED = { "initiative", "has_turn" }

---@class rpg.turns.Place
---@field entity rpg.Entity
---@field id integer
---@field initiative number

---@alias rpg.turns.LastRound fun(entity: rpg.Entity, fight: string): integer?

---@class rpg.turns.Order
---@field acting table<integer, true> The ids of those that have a turn, and of some that have had one.
---@field round? integer The round that the queue is for.
---@field queue rpg.turns.Place[] A binary heap. Places that no longer hold are dropped when they come to the top.
---@field places table<integer, rpg.turns.Place> By id: each entity's latest place in the queue.

-- `orders` has an rpg.turns.Order by fight, and `newest` is the highest id that has been seen. `mark` is nil while the
-- cache is being changed, so that an error, such as a blown budget, leaves none that is half done.
local cache = rpg.memo()

---@param fight string
---@return rpg.Entity[]
local function members_of(fight)
  return rpg.entities(fight ~= EVERYONE and fight or nil)
end

---@param entity rpg.Entity
---@param fight? string
---@return boolean
function turn_order.is_member(entity, fight)
  return fight == EVERYONE or fight ~= nil and entity:is(fight)
end

-- The queue -----------------------------------------------------------------------------------------

---@param a rpg.turns.Place
---@param b rpg.turns.Place
---@return boolean
local function precedes(a, b)
  return a.initiative > b.initiative or a.initiative == b.initiative and a.id < b.id
end

---@param order rpg.turns.Order
---@param entity rpg.Entity
local function enqueue(order, entity)
  local id, initiative = entity.id, entity.initiative
  if order.places[id] and order.places[id].initiative == initiative then
    return
  end
  local queue, place = order.queue, { entity = entity, id = id, initiative = initiative }
  local at = #queue + 1
  while at > 1 and precedes(place, queue[at // 2]) do
    queue[at], at = queue[at // 2], at // 2
  end
  queue[at], order.places[id] = place, place
end

---@param order rpg.turns.Order
local function drop_first(order)
  local queue = order.queue
  if order.places[queue[1].id] == queue[1] then
    order.places[queue[1].id] = nil
  end
  local place = table.remove(queue)
  local at, count = 1, #queue
  while 2 * at <= count do
    local child = 2 * at < count and precedes(queue[2 * at + 1], queue[2 * at]) and 2 * at + 1 or 2 * at
    if not precedes(queue[child], place) then
      break
    end
    queue[at], at = queue[child], child
  end
  if count > 0 then
    queue[at] = place
  end
end

-- Following the entities ----------------------------------------------------------------------------

---@param order? rpg.turns.Order
---@param entity rpg.Entity
local function take_in(order, entity)
  if order and entity.has_turn then
    order.acting[entity.id] = true
  end
  if order and order.round and entity.alive then
    enqueue(order, entity)
  end
end

---Brings the cache up to date, and leaves it open for changes.
---@param fight string
---@return rpg.turns.Order
---@return integer mark Closes the cache, as `cache.mark`.
---@return rpg.Entity[]? changed As from rpg.changed.
local function open(fight)
  local changed, mark = rpg.changed(FOLLOWED, cache.mark)
  cache.mark = nil
  if not changed then
    local all = rpg.entities()
    cache.orders, cache.newest = {}, #all > 0 and all[#all].id or 0
  end
  local orders = cache.orders
  for _, entity in ipairs(changed or {}) do
    cache.newest = math.max(cache.newest, entity.id)
    take_in(orders[EVERYONE], entity)
    for tag in pairs(entity.tags) do
      take_in(orders[tag], entity)
    end
  end
  if not orders[fight] then
    local members = members_of(fight)
    local order = { acting = {}, queue = {}, places = {} }
    for _, entity in ipairs(members) do
      take_in(order, entity)
    end
    orders[fight] = members[1] and order
    return order, mark, changed
  end
  return orders[fight], mark, changed
end

---Forgets a fight, whose members may be due again.
---@param fight string
function turn_order.forget(fight)
  if cache.orders then
    cache.orders[fight] = nil
    -- A turn that was taken before any fight moved counted in all of them.
    for _, order in pairs(cache.orders) do
      order.round = nil
    end
  end
end

-- Asking --------------------------------------------------------------------------------------------

---@param fight string
---@return integer[] ids Of the members that have a turn, in no order.
---@return integer newest Entities that are spawned from now on have a higher id, and no others.
function turn_order.acting(fight)
  local order, mark = open(fight)
  local ids, acting = {}, {}
  for id in pairs(order.acting) do
    local entity = rpg.entity(id)
    if entity and entity.has_turn and turn_order.is_member(entity, fight) then
      ids[#ids + 1], acting[id] = id, true
    end
  end
  order.acting, cache.mark = acting, mark
  return ids, cache.newest
end

---Whether an entity other than this one may have got a turn since the cache was last asked.
---@param entity rpg.Entity
---@param fight string
---@return boolean
function turn_order.may_have_started(entity, fight)
  local _, mark, changed = open(fight)
  cache.mark = mark
  for _, other in ipairs(changed or {}) do
    if other ~= entity and other.has_turn then
      return true
    end
  end
  return not changed
end

---Of the living that have yet to act in a round, the one with the most initiative, then the oldest.
---@param fight string
---@param round integer
---@param last_round rpg.turns.LastRound
---@return rpg.Entity?
function turn_order.first_to_act(fight, round, last_round)
  local order, mark = open(fight)
  if order.round ~= round then
    order.round, order.queue, order.places = round, {}, {}
    for _, entity in ipairs(members_of(fight)) do
      take_in(order, entity)
    end
  end
  local first = order.queue[1]
  while first do
    local entity = first.entity
    if order.places[first.id] == first and entity.alive and turn_order.is_member(entity, fight)
      and last_round(entity, fight) ~= round then
      break
    end
    drop_first(order)
    first = order.queue[1]
  end
  cache.mark = mark
  return first and first.entity
end

return turn_order
