-- Stun, root, silence, slow, burn, poison and bleed, with diminishing returns. They are ordinary buffs, for `e:apply`.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
require "rpg.internal.damage_types"

---@class rpg.statuses
local statuses = {}

-- An import knows this key, and the ticks under it.
local STATE = "rpg.statuses"

common.provide("stat", "move_speed", { base = 1, min = 0, label = "Movement speed" })
common.provide("stat", "status_duration", { base = 1, min = 0, label = "Duration of statuses" })
common.provide("stat", "status_duration_taken", { base = 1, min = 0, label = "Duration of statuses taken" })
common.provide("stat", "diminishing_factor", { base = 0.5, min = 0 })
common.provide("stat", "diminishing_limit", { base = 3, min = 0 })
common.provide("stat", "diminishing_window", { base = 15, min = 0 })
common.provide("stat", "max_bleed_stacks", { base = 5, min = 1 })

---@param name string
---@param flag string
---@param immobile boolean
local function provide_control(name, flag, immobile)
  common.provide("flag", flag)
  common.provide("buff", name, {
    duration = 2,
    tags = { "debuff", "status", name, "control." .. name },
    modifiers = { { flag, set = true }, immobile and { "move_speed", set = 0 } or nil },
  })
end

provide_control("stun", "stunned", true)
provide_control("root", "rooted", true)
provide_control("silence", "silenced", false)

common.provide("buff", "slow", {
  duration = 2,
  tags = { "debuff", "status", "slow" },
  params = { by = 0.3 },
  instances = "many",
  group = "slow",
  strength = "by",
  modifiers = { { "move_speed", more = "-by" } },
})

---@param name string
---@param damage_type string
---@param options rpg.BuffOptions How it stacks.
local function provide_ailment(name, damage_type, options)
  common.provide("stat", name .. "_damage", { base = 1, min = 0, tags = "ailment_damage",
    label = common.title(name) .. " damage" })
  options.duration, options.period, options.partial = 4, 1, true
  options.tags = { "debuff", "status", name, "ailment" }
  options.params = { per_second = 1 }
  options.damage = { amount = ("per_second * source.%s_damage * stacks"):format(name), type = damage_type, tags = name }
  common.provide("buff", name, options)
end

provide_ailment("burn", "fire", { instances = "many", group = "burn", strength = "per_second * source.burn_damage" })
provide_ailment("poison", "poison", { instances = "many" })
provide_ailment("bleed", "physical", { instances = "per_source", max_stacks = "source.max_bleed_stacks" })

-- Diminishing returns -------------------------------------------------------------------------------

---@class rpg.internal.Streak
---@field count integer How many of the category have landed.
---@field ends integer The tick at which they are forgotten, unless one is still on.

---@class rpg.internal.Control
---@field categories string[] In order: "stun", for a buff tagged "control.stun".
---@field query table Its tags, to read stats with.

---@type table<string, rpg.internal.Control> By the buff's name.
local controls = rpg.memo()
---@type table<string, table> By category: its tags, to read stats with.
local queries = rpg.memo()

---@param buff rpg.Effect|rpg.Event Its handle, or the event of its coming.
---@return rpg.internal.Control
local function describe_control(buff)
  local control = { categories = {}, query = { tags = check.keys(buff.tags) } }
  for _, tag in ipairs(control.query.tags) do
    control.categories[#control.categories + 1] = tag:match("^control%.([^.]+)$")
  end
  controls[buff.name] = control
  return control
end

---@param entity rpg.Entity
---@param category string
---@return rpg.internal.Streak?
local function streak_of(entity, category)
  local streaks = entity.data[STATE]
  local streak = streaks and streaks[category]
  return streak and (rpg.now() < streak.ends or entity:has("control." .. category)) and streak or nil
end

---@param entity rpg.Entity
---@param category string
---@param streak rpg.internal.Streak?
---@return number
local function share_left(entity, category, streak)
  queries[category] = queries[category] or { tags = { category, "control." .. category } }
  local query, count = queries[category], streak and streak.count or 0
  if count >= entity:get("diminishing_limit", query) then
    return 0
  end
  local share, factor = 1, count > 0 and entity:get("diminishing_factor", query)
  for _ = 1, count do
    share = share * factor
  end
  return share
end

---A control counts in its first category. While it is on, it keeps the streaks of all of them from ending.
---@param self rpg.Effect
---@param ev rpg.Event
local function diminish(self, ev)
  local target, control = self.owner, controls[ev.name] or describe_control(ev)
  for place, category in ipairs(control.categories) do
    local streak = streak_of(target, category)
    if place == 1 and ev.duration and ev.duration > 0 then
      ev.duration = ev.duration * share_left(target, category, streak)
      if ev.duration == 0 then
        ev.cancel = true
        return
      end
      streak = { count = streak and streak.count + 1 or 1, ends = streak and streak.ends or 0 }
    end
    common.state(target, STATE)[category] = streak
  end
end

---@param self rpg.Effect
---@param ev rpg.Event
local function start_window(self, ev)
  local target, control = self.owner, controls[ev.name] or describe_control(ev.buff)
  local streaks = target.data[STATE] or {}
  for _, category in ipairs(control.categories) do
    if streaks[category] then
      streaks[category].ends = common.tick_after(target:get("diminishing_window", control.query))
    end
  end
end

-- Behind the game's own hooks, so that a status which one of them cancels is not counted.
common.provide("trait", "statuses", {
  each = true,
  priority = -100,
  steps = {
    {
      name = "duration",
      on = "receiving_buff",
      when = "ev.tags.status or ev.tags.control",
      duration = "ev.duration * status_duration_taken * pick(ev.has_source, ev.source.status_duration, 1)",
    },
  },
  triggers = {
    { name = "diminishing returns", on = "receiving_buff", when = "ev.tags.control", run = diminish },
    { name = "diminishing window", on = "lost_buff", when = "ev.tags.control", run = start_window },
  },
  on_died = function(self) self.owner.data[STATE] = nil end,
})

---The share of its duration that the next control of a category would have: 1, then less, and 0 while immune.
---@param entity rpg.Entity
---@param category string `"stun"`, `"root"`, `"silence"`, or what follows `control.` in a tag of the game's own.
---@return number? share
---@return "gone"? reason
function statuses.diminished(entity, category)
  check.value(entity, "entity", "entity")
  check.value(category, "string", "category")
  if not entity.valid then
    return nil, "gone"
  end
  return share_left(entity, category, streak_of(entity, category))
end

---Forgets the controls that an entity has suffered, as at the start of a new fight.
---@param entity rpg.Entity
---@return true?
---@return "gone"? reason
function statuses.reset_diminishing(entity)
  check.value(entity, "entity", "entity")
  if not entity.valid then
    return nil, "gone"
  end
  entity.data[STATE] = nil
  return true
end

return statuses
