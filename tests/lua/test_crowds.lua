-- In a large world, runs that loop have their memory prefetched, which must change nothing.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestCrowds = {}

function TestCrowds.test_runs_go_on_whatever_becomes_of_what_they_touched()
  fixture.world()
  local hits, units = 0, {}
  rpg.buff("counter", { on_dealt_damage = function(self)
    self.data.hits = (self.data.hits or 0) + 1
    hits = hits + 1
  end })
  rpg.rule("fight", { each = "unit", run = function(e)
    while true do
      e.data.dummy = rpg.spawn("dummy")
      e.data.dummy:take_damage(1, { source = e })
      e.data.dummy:despawn()
      e:clear_buffs()
      e:apply("counter")
      rpg.wait(2)
    end
  end })
  for i = 1, 1200 do
    units[i] = rpg.spawn("unit", { tags = { "unit" } })
  end
  rpg.tick(9)
  collectgarbage()
  for i = 1, 100 do
    units[i]:despawn()
  end
  rpg.tick(4)
  lu.assertEquals(hits, 1200 * 4 + 1100 * 2)
end

function TestCrowds.test_entities_are_found_by_id_among_gaps()
  fixture.world()
  local kept = {}
  for id = 1, 100 do
    local e = rpg.spawn("e")
    kept[id] = id % 24 == 0 and e or nil
  end
  for _, e in ipairs(rpg.entities()) do
    if not kept[e.id] then e:despawn() end
  end
  for id = 1, 120 do
    lu.assertIs(rpg.entity(id), kept[id])
  end
end
