-- Stun, root, silence, slow, burn, poison and bleed, with diminishing returns. They are ordinary buffs, for `e:apply`.
local rpg = require "rpg"
local check = require "rpg.internal.check"
local common = require "rpg.internal.common"
require "rpg.internal.damage_types"

---@class rpg.statuses
local statuses = {}

local STATE = "rpg.statuses"

common.provide("stat", "move_speed", { base = 1, min = 0 })
common.provide("stat", "status_duration", { base = 1, min = 0 })
common.provide("stat", "status_duration_taken", { base = 1, min = 0 })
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
  common.provide("stat", name .. "_damage", { base = 1, min = 0, tags = "ailment_damage" })
  options.duration, options.period, options.partial = 4, 1, true
  options.tags = { "debuff", "status", name, "ailment" }
  options.params = { per_second = 1 }
  options.damage = { amount = ("per_second * source.%s_damage * stacks"):format(name), type = damage_type, tags = name }
  common.provide("buff", name, options)
end

provide_ailment("burn", "fire", { instances = "many", group = "burn", strength = "per_second * source.burn_damage" })
provide_ailment("poison", "poison", { instances = "many" })
provide_ailment("bleed", "physical", { instances = "per_source", max_stacks = "source.max_bleed_stacks" })

---@class rpg.internal.Streak
---@field count integer How many of the category have landed.
---@field ends integer The tick at which they are forgotten, unless one is still on.

---@param entity rpg.Entity
---@param category string
---@return rpg.internal.Streak
local function streak_of(entity, category)
  local streak = (entity.data[STATE] or {})[category]
  local goes_on = streak and (rpg.now() < streak.ends or entity:has("control." .. category))
  return goes_on and streak or { count = 0, ends = 0 }
end

---@param entity rpg.Entity
---@param category string
---@return number
local function share_left(entity, category)
  local query, count = { tags = { category, "control." .. category } }, streak_of(entity, category).count
  if count >= entity:get("diminishing_limit", query) then
    return 0
  end
  local share, factor = 1, entity:get("diminishing_factor", query)
  for _ = 1, count do
    share = share * factor
  end
  return share
end

---@param tags table<string, true>
---@return string[] categories In order: "stun", for a buff tagged "control.stun".
local function categories_among(tags)
  local categories = {}
  for tag in pairs(tags) do
    categories[#categories + 1] = tag:match("^control%.([^.]+)$")
  end
  table.sort(categories)
  return categories
end

---@param entity rpg.Entity
---@param streak rpg.internal.Streak
---@param tags table<string, true>
local function open_window(entity, streak, tags)
  streak.ends = common.tick_after(entity:get("diminishing_window", { tags = tags }))
end

---A control counts in its first category, and keeps the streaks of all of them from ending while it is on.
---@param self rpg.Effect
---@param ev rpg.Event
local function diminish(self, ev)
  local target = self.owner
  for place, category in ipairs(categories_among(ev.tags)) do
    local streak = streak_of(target, category)
    if place == 1 and ev.duration and ev.duration > 0 then
      ev.duration = ev.duration * share_left(target, category)
      if ev.duration == 0 then
        ev.cancel = true
        return
      end
      streak.count = streak.count + 1
      open_window(target, streak, ev.tags)
    end
    common.state(target, STATE)[category] = streak.count > 0 and streak or nil
  end
end

---@param self rpg.Effect
---@param ev rpg.Event
local function start_windows(self, ev)
  local streaks = self.owner.data[STATE] or {}
  for _, category in ipairs(categories_among(ev.tags)) do
    if streaks[category] then
      open_window(self.owner, streaks[category], ev.tags)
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
    { name = "diminishing window", on = "lost_buff", when = "ev.tags.control", run = start_windows },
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
  return share_left(entity, category)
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
