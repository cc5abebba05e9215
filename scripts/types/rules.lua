---@meta _
-- Rules, and waiting in them.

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
