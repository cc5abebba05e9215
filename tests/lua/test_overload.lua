-- An overload at the default limits. tests/runtime/test_backlog.c has the cases, at a low limit.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "acceptance.fixture"

TestOverload = {}

function TestOverload.test_an_overload_puts_work_off_and_loses_none()
  fixture.world(60)
  rpg.trait("busy", { each = "mob", period = 1 / 60, on_tick = function()
    local sum = 0
    for cell = 1, 100000 do sum = sum + cell % 7 end
  end })
  rpg.buff("poison", { duration = 2 / 60, period = 1 / 60, on_tick = function(self) self.owner:take_damage(10) end })
  for _ = 1, 1000 do rpg.spawn("mob", { tags = { "mob" } }) end
  local player = rpg.spawn("player")
  player:apply("poison")
  rpg.tick(2)
  for _, mob in ipairs(rpg.entities("mob")) do mob:despawn() end
  rpg.tick(60)
  fixture.reported("overload")
  lu.assertEquals(player.hp, 80)
end
