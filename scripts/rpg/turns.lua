-- Turns, and buffs that last for a number of them.
-- Such a buff is paused, and each of its seconds stands for a turn. So refreshing, stacking and whatever changes a
-- duration work on it as on any other.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local turn_order = require "rpg.internal.turn_order"

---@class rpg.turns
local turns = {}

-- An import knows this key, and leaves behind what an entity has under it.
local STATE = "rpg.turns"

common.provide("stat", "initiative", { label = "Initiative" })
common.provide("var", "has_turn", false)
common.provide("var", "round_number", 0)
common.provide("event", "round_started")
common.provide("event", "turn_started")
common.provide("event", "turn_ended")

-- Buffs ---------------------------------------------------------------------------------------------

---@alias rpg.turns.Moment "end"|"start"

---@param name string
---@param counts? string
---@param buff_options table
local function check_countable(name, counts, buff_options)
  if counts and counts ~= "end" and counts ~= "start" then
    check.unknown("moment", counts, { "end", "start" })
  elseif buff_options.period then
    check.fail("buff '%s' has a 'period', which turns do not count: use 'on_turn_started' or 'on_turn_ended'", name)
  end
end

---@param buff rpg.Effect
---@param counts? rpg.turns.Moment
local function count_in_turns(buff, counts)
  buff.paused = true
  buff.data[STATE] = counts or buff.data[STATE] or "end"
end

---@class rpg.turns.BuffOptions: rpg.BuffOptions
---@field turns rpg.Formula In place of `duration`: how many of its owner's turns it lasts.
---@field counts? rpg.turns.Moment When in the owner's turn it loses one.
---@field on_turn_started? rpg.Hook
---@field on_turn_ended? rpg.Hook

---Defines a buff that lasts for a number of its owner's turns, however it is applied.
---@param name string
---@param options rpg.turns.BuffOptions
function turns.buff(name, options)
  local own, buff = check.split(options, { turns = "any", counts = "string?" })
  local on_start = buff.on_start
  check.value(on_start, "function?", "on_start")
  if own.turns == nil or buff.duration ~= nil then
    check.fail("buff '%s' needs 'turns', in place of 'duration'", name)
  end
  check_countable(name, own.counts, buff)
  buff.duration = own.turns
  buff.on_start = function(self)
    count_in_turns(self, own.counts)
    if on_start then
      on_start(self)
    end
  end
  rpg.buff(name, buff)
end

---@class rpg.turns.ApplyOptions: rpg.ApplyOptions
---@field turns? number Default: as many as the buff's duration has seconds.
---@field counts? rpg.turns.Moment

---Applies any buff, such as a stun, for a number of its owner's turns.
---@param entity rpg.Entity
---@param name string
---@param options? rpg.turns.ApplyOptions
---@return rpg.Effect?
---@return rpg.Refusal? reason
function turns.apply(entity, name, options)
  check.value(entity, "entity", "entity")
  local own, application = check.split(options, { turns = "number?", counts = "string?" })
  if application.duration ~= nil then
    check.fail("give 'turns' in place of 'duration'")
  end
  check_countable(name, own.counts, check.defined("buff", name))
  application.duration = own.turns
  local buff, reason = entity:apply(name, application)
  if not buff then
    return nil, reason
  elseif buff.valid then
    count_in_turns(buff, own.counts)
  end
  return buff
end

---The turns that a buff has left, a part of one counting as one; nil if it does not last for turns.
---@param buff? rpg.Effect
---@return integer?
function turns.left(buff)
  check.value(buff, "userdata?", "buff")
  if not (buff and buff.valid and buff.data[STATE] and buff.remaining) then
    return nil
  end
  -- Less the part of a tick by which a second may have been rounded up.
  return math.max(1, math.ceil(buff.remaining - 0.999 / rpg.tick_rate()))
end

---Raises an event of the turn, then takes a turn off the buffs that were there before it.
---@param entity rpg.Entity
---@param event string
---@param moment rpg.turns.Moment
local function pass(entity, event, moment)
  local buffs = entity:buffs()
  entity:emit(event)
  for _, buff in ipairs(buffs) do
    local left = turns.left(buff)
    if left and buff.data[STATE] == moment then
      buff.remaining = left - 1
    end
  end
end

-- Fights --------------------------------------------------------------------------------------------
-- A fight is the entities with one tag, and goes by that tag. The round of the fight that moved last is
-- `world.round_number`, and the world's `data` has the rounds of the others.

local EVERYONE, is_member = turn_order.EVERYONE, turn_order.is_member

---@class rpg.turns.Fights
---@field latest? string The fight that moved last. Until one has, `world.round_number` counts for any.
---@field rounds? table<string, integer> Of the other fights.

---@class rpg.turns.LastTurn
---@field round? integer The round of an entity's last turn.
---@field fight? string The fight of that turn. A turn taken before any fight moved counts in any.
---@field earlier? table<string, integer> The round of its last turn in each other fight.

---@param entity rpg.Entity
---@return rpg.turns.Fights|rpg.turns.LastTurn state To be read only, for it may be a stand-in.
local function state_of(entity)
  return entity.data[STATE] or {}
end

---@param tag? string
---@return string fight
local function fight_named(tag)
  check.value(tag, "string?", "tag")
  return tag or EVERYONE
end

---@param fight? string
---@return integer
local function round_of(fight)
  local fights = state_of(rpg.world)
  if (fights.latest or fight) == fight then
    return rpg.world.round_number
  end
  return fights.rounds[fight] or 0
end

---Makes a fight the one whose round is `world.round_number`.
---@param fight string
local function make_latest(fight)
  local world, round = rpg.world, round_of(fight)
  local fights = common.state(world, STATE)
  fights.rounds = fights.rounds or {}
  if fights.latest and world.round_number > 0 then
    fights.rounds[fights.latest] = world.round_number
  end
  fights.latest, fights.rounds[fight], world.round_number = fight, nil, round
end

---The fight in which a turn counts if the game names none: the latest, unless the entity is only in others.
---@param entity rpg.Entity
---@return string?
local function usual_fight(entity)
  local fights = state_of(rpg.world)
  if fights.latest and not is_member(entity, fights.latest) then
    for _, fight in ipairs(check.keys(fights.rounds)) do
      if is_member(entity, fight) then
        return fight
      end
    end
  end
  return fights.latest
end

---@param entity rpg.Entity
---@param fight? string
local function note_turn(entity, fight)
  local last = common.state(entity, STATE)
  if last.fight and last.fight ~= fight then
    last.earlier = last.earlier or {}
    last.earlier[last.fight] = last.round
  end
  last.fight, last.round = fight, round_of(fight)
end

---@param entity rpg.Entity
---@param fight string
---@return integer? round In which it last had a turn in that fight.
local function last_round(entity, fight)
  local last = state_of(entity)
  if (last.fight or fight) == fight then
    return last.round
  end
  return last.earlier and last.earlier[fight]
end

---The round that a fight is in: 0 before its first.
---@param tag? string Default: the fight among all entities.
---@return integer
function turns.round(tag)
  return round_of(fight_named(tag))
end

-- Taking turns --------------------------------------------------------------------------------------

---@param entity rpg.Entity
---@param fight? string
local function start_turn(entity, fight)
  entity.has_turn = true
  note_turn(entity, fight)
  pass(entity, "turn_started", "start")
end

---Starts an entity's turn. Several entities can have theirs at once.
---@param entity rpg.Entity
---@param tag? string The fight in which it counts as the entity's turn of the round. Default: the one that it is in.
---@return true?
---@return "gone"|"dead"|"started"|nil reason
function turns.start(entity, tag)
  check.value(entity, "entity", "entity")
  check.value(tag, "string?", "tag")
  local reason = common.absence(entity) or entity.has_turn and "started"
  if reason then
    return nil, reason
  end
  start_turn(entity, tag or usual_fight(entity))
  return true
end

---Ends an entity's turn, also if it has died meanwhile.
---@param entity rpg.Entity
---@return true?
---@return "gone"|"idle"|nil reason
function turns.finish(entity)
  check.value(entity, "entity", "entity")
  if not (entity.valid and entity.has_turn) then
    return nil, entity.valid and "idle" or "gone"
  end
  entity.has_turn = false
  pass(entity, "turn_ended", "end")
  return true
end

---@param a integer
---@param b integer
---@return boolean
local function is_newer(a, b)
  return a > b
end

---Ends the turns of a fight's members, oldest first, but for those that they are taking in another fight. A turn that
---a hook starts meanwhile ends too, unless its entity is new or has been passed.
---@param fight string
local function finish_turns(fight)
  local ids, newest = turn_order.acting(fight)
  table.sort(ids, is_newer)
  local passed = 0
  while ids[1] do
    local id = table.remove(ids)
    local entity = id > passed and id <= newest and rpg.entity(id)
    passed = math.max(passed, id)
    if entity and entity.has_turn then
      local taken_in = state_of(entity).fight
      if fight == EVERYONE or taken_in == fight or not is_member(entity, taken_in) then
        turns.finish(entity)
        if turn_order.may_have_started(entity, fight) then
          local acting = turn_order.acting(fight)
          table.move(acting, 1, #acting, #ids + 1, ids)
          table.sort(ids, is_newer)
        end
      end
    end
  end
end

---Ends a fight's turn in progress and starts the next, in order of `initiative`. When all have acted, a new round
---starts.
---@param tag? string Who takes turns. Default: every entity.
---@return rpg.Entity? entity Whose turn it is. It is alive.
---@return "nobody"? reason
function turns.next(tag)
  local fight = fight_named(tag)
  while true do
    finish_turns(fight)
    local round = round_of(fight)
    local entity = round > 0 and turn_order.first_to_act(fight, round, last_round)
    if entity and entity.has_turn then
      -- Its turn in another fight ends first. The hooks of that may change who is next.
      turns.finish(entity)
    elseif entity then
      make_latest(fight)
      start_turn(entity, fight)
      if entity.alive then
        return entity
      end
    elseif turn_order.first_to_act(fight, round + 1, last_round) then
      make_latest(fight)
      rpg.world.round_number = round + 1
      rpg.world:emit("round_started", { number = round + 1, fight = tag })
    else
      return nil, "nobody"
    end
  end
end

---Ends a fight's turn in progress and forgets the fight, so that `next` starts it afresh with round 1.
---@param tag? string Default: the fight among all entities.
function turns.reset(tag)
  local fight = fight_named(tag)
  finish_turns(fight)
  turn_order.forget(fight)
  -- Not only its members: one that has left may come back.
  for _, entity in ipairs(rpg.entities()) do
    local last = state_of(entity)
    if (last.fight or fight) == fight then
      last.round = nil
    end
    if last.earlier then
      last.earlier[fight] = nil
    end
  end
  local fights = state_of(rpg.world)
  if (fights.latest or fight) == fight then
    rpg.world.round_number = 0
  else
    fights.rounds[fight] = nil
  end
end

return turns
