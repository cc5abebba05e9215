-- Turns, and buffs that last for a number of them.
-- Such a buff is paused, and each of its seconds stands for a turn. So refreshing, stacking and whatever changes a
-- duration work on it as on any other.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"

---@class rpg.turns
local turns = {}

local STATE = "rpg.turns"

common.provide("stat", "initiative")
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

-- Taking turns --------------------------------------------------------------------------------------

---Starts an entity's turn. Several entities can have theirs at once.
---@param entity rpg.Entity
---@return true?
---@return "gone"|"dead"|"started"|nil reason
function turns.start(entity)
  check.value(entity, "entity", "entity")
  local reason = common.absence(entity) or entity.has_turn and "started"
  if reason then
    return nil, reason
  end
  entity.has_turn = true
  common.state(entity, STATE).round = rpg.world.round_number
  pass(entity, "turn_started", "start")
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

---Of the living that have yet to act in a round, the one with the most initiative, then the oldest.
---@param tag? string
---@param round integer
---@return rpg.Entity?
local function first_to_act(tag, round)
  local first
  for _, entity in ipairs(rpg.entities(tag)) do
    local is_due = entity.alive and (entity.data[STATE] or {}).round ~= round
    if is_due and (not first or entity.initiative > first.initiative) then
      first = entity
    end
  end
  return first
end

---Ends the turn in progress and starts the next, in order of `initiative`. When all have acted, a new round starts.
---@param tag? string Who takes turns. Default: every entity.
---@return rpg.Entity? entity Whose turn it is. It is alive.
---@return "nobody"? reason
function turns.next(tag)
  local world = rpg.world
  while true do
    for _, entity in ipairs(rpg.entities(tag)) do
      turns.finish(entity)
    end
    local entity = world.round_number > 0 and first_to_act(tag, world.round_number)
    if entity then
      turns.start(entity)
      if entity.alive then
        return entity
      end
    elseif first_to_act(tag, world.round_number + 1) then
      world.round_number = world.round_number + 1
      world:emit("round_started", { number = world.round_number })
    else
      return nil, "nobody"
    end
  end
end

return turns
