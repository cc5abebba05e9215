---@meta _
-- Rules, and waiting in them.

---A formula on the subject, which costs nothing until an input changes; or a function, which is polled.
---@alias rpg.Condition string|boolean|fun(e: rpg.Entity, ev: rpg.Event, self: rpg.Effect): any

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
