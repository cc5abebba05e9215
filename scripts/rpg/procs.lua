-- Effects that fire by chance, pseudo-random chance or so many times a minute; internal cooldowns; "recently".
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
local registry = require "rpg.internal.registry"("proc")

---@class rpg.procs
local procs = {}

-- Loads and imports know this key, the ticks under it, and the names of the stats and traits below.
local STATE = "rpg.procs"

---The most time that one try at a `per_minute` proc makes up for, so that a long pause is no certain proc.
local LONGEST_GAP_SECONDS = 10

-- Pseudo-random chance: the n-th try since the last success has n times some step as its chance ------

---@param step number
---@return number tries How many tries a success takes, on average.
local function mean_tries(step)
  local mean, tries, all_failed = 0, 0, 1.0
  while all_failed > 1e-9 do
    mean, tries = mean + all_failed, tries + 1
    all_failed = all_failed * (1 - tries * step)
  end
  return mean
end

---@type table<number, number>
local steps_by_chance = rpg.transient({})

---The step that gives this chance in the long run.
---@param chance number
---@return number
local function step_for(chance)
  if chance < 0.01 then -- the sum grows long here, and its limit is as good
    local tries = 1 / chance + 1 / 3
    return math.pi / 2 / (tries * tries)
  elseif not steps_by_chance[chance] then
    local low, high = 0.0, chance
    for _ = 1, 30 do
      local middle = (low + high) / 2
      if mean_tries(middle) * chance > 1 then
        low = middle
      else
        high = middle
      end
    end
    steps_by_chance[chance] = high
  end
  return steps_by_chance[chance]
end

-- Procs ---------------------------------------------------------------------------------------------

---@class rpg.procs.Options: rpg.Wording
---@field chance? rpg.Formula Of each try. Default 1.
---@field pseudo_random? boolean The chance starts lower and grows with each miss, to the same average.
---@field per_minute? rpg.Formula In place of `chance`: so many a minute, however often it is tried.
---@field cooldown? rpg.Formula Seconds after a success in which every try fails. Default 0.
---@field tags? rpg.Tags For modifiers, as in `{ tag = "proc_chance.fire", inc = 0.5 }`.

local OPTIONS = {
  chance = "formula?",
  pseudo_random = "boolean?",
  per_minute = "formula?",
  cooldown = "formula?",
  tags = "tags?",
  label = "string?",
  text = "string?",
}

---Defines a proc, with the stats `NAME_proc_chance` or `NAME_procs_per_minute`, and `NAME_proc_cooldown`.
---@param name string
---@param options? rpg.procs.Options
function procs.define(name, options)
  check.value(name, "string", "name")
  local given = check.options(options, OPTIONS)
  if given.per_minute and (given.chance or given.pseudo_random) then
    check.fail("proc '%s' has 'per_minute', which leaves no place for 'chance' or 'pseudo_random'", name)
  end
  local key, rate = common.identifier(name), given.per_minute and "procs_per_minute" or "proc_chance"
  local proc = {
    rate = key .. "_" .. rate,
    cooldown = key .. "_proc_cooldown",
    is_timed = given.per_minute ~= nil,
    is_pseudo_random = given.pseudo_random,
    label = given.label,
    text = given.text,
    query = given.tags and { tags = common.tag_list(given.tags) },
  }
  rpg.stat(proc.rate, {
    base = given.per_minute or given.chance or 1,
    min = 0,
    max = not proc.is_timed and 1 or nil,
    tags = common.stat_tags({ rate }, given.tags),
  })
  rpg.stat(proc.cooldown, { base = given.cooldown, min = 0, tags = common.stat_tags({ "proc_cooldown" }, given.tags) })
  registry:define(name, proc) -- last, so that its text can show those stats
end

---@class rpg.internal.ProcHistory
---@field misses integer Since the last success.
---@field ready integer The tick at which the cooldown is over.
---@field tried? integer The tick of the last try.

---@param proc table
---@param rate number
---@param history rpg.internal.ProcHistory
---@return number
local function chance_now(proc, rate, history)
  if proc.is_timed then
    local gap = history.tried and (rpg.now() - history.tried) / rpg.tick_rate() or LONGEST_GAP_SECONDS
    return rate * math.min(gap, LONGEST_GAP_SECONDS) / 60
  elseif proc.is_pseudo_random and rate > 0 and rate < 1 then
    return step_for(rate) * (history.misses + 1)
  end
  return rate
end

---A proc that is only a chance needs none.
---@param entity rpg.Entity
---@param name string
---@return rpg.internal.ProcHistory
local function new_history(entity, name)
  local history = { misses = 0, ready = 0 }
  common.state(entity, STATE)[name] = history
  return history
end

---Tries a proc. Its cooldown and its run of luck belong to the entity, not to the item or buff that asks.
---@param entity rpg.Entity
---@param name string
---@return true?
---@return "gone"|"cooldown"|"chance"|nil reason
function procs.try(entity, name)
  local proc = registry.found[name] or registry:get(name)
  local is_handle = type(entity) == "userdata" -- the full check would cost more than the try
  if not (is_handle and entity.valid) then
    check.value(entity, "entity", "entity")
    return nil, "gone"
  end
  local histories = entity.data[STATE]
  local history = histories and histories[name]
  if history and rpg.now() < history.ready then
    return nil, "cooldown"
  end
  local chance = proc.query and entity:get(proc.rate, proc.query) or entity[proc.rate]
  if proc.is_timed or proc.is_pseudo_random then
    history = history or new_history(entity, name)
    chance = chance_now(proc, chance, history)
    history.tried, history.misses = rpg.now(), history.misses + (chance > 0 and 1 or 0)
  end
  if chance < 1 and rpg.random() >= chance then
    return nil, "chance"
  end
  local cooldown = proc.query and entity:get(proc.cooldown, proc.query) or entity[proc.cooldown]
  if history or cooldown > 0 then
    history = history or new_history(entity, name)
    history.misses, history.ready = 0, common.tick_after(cooldown)
  end
  return true
end

---Seconds until a proc's cooldown is over.
---@param entity rpg.Entity
---@param name string
---@return number? seconds
---@return "gone"? reason
function procs.ready_in(entity, name)
  check.value(entity, "entity", "entity")
  registry:get(name)
  if not entity.valid then
    return nil, "gone"
  end
  local history = (entity.data[STATE] or {})[name]
  return history and math.max(0, history.ready - rpg.now()) / rpg.tick_rate() or 0
end

-- Recently ------------------------------------------------------------------------------------------

---@class rpg.procs.RecentOptions
---@field on string An event of the entity.
---@field when? rpg.Formula|fun(entity: rpg.Entity, ev: rpg.Event): any Which of those events count.
---@field duration? rpg.Formula Default: the stat `recent_duration`.

local RECENT_OPTIONS = { on = "string", when = "any?", duration = "formula?" }

---Declares a flag that is true for a while after an event.
---@param flag string
---@param options rpg.procs.RecentOptions
function procs.recently(flag, options)
  local given = check.options(options, RECENT_OPTIONS)
  check.defined("event", given.on)
  local when, trigger = given.when, { on = given.on }
  if type(when) == "function" then
    trigger.run = function(self, ev)
      if when(self.owner, ev) then
        self.owner:apply(flag)
      end
    end
  else
    check.value(when, "string?", "when")
    trigger.when, trigger.apply = when, flag
  end
  rpg.flag(flag)
  rpg.buff(flag, {
    duration = given.duration or "recent_duration",
    tags = "recently",
    modifiers = { { flag, set = true } },
  })
  rpg.trait("sets " .. flag, {
    each = true,
    priority = 100, -- the game's own hooks on that event see the flag already
    reentrant = true,
    triggers = { trigger },
  })
end

common.provide("stat", "recent_duration", { base = 4, min = 0 })
if not rpg.definition("flag", "killed_recently") then
  procs.recently("killed_recently", { on = "killed" })
end

return procs
