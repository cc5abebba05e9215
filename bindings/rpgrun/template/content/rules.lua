-- The project's rules.
require "content.buffs"

rpg.rule("attack", {
  each = "fighter",
  when = "alive",
  loop = true,
  run = function(e)
    rpg.wait(1, "abort_when_false")
    local foe = rpg.near(e, 5, "fighter")[1]
    if foe then
      foe:take_damage(e.attack, { source = e, type = "physical" })
    end
  end,
})

rpg.rule("last stand", {
  each = "fighter",
  when = "alive and hp < 0.3 * max_hp",
  run = function(e)
    e:apply("enraged")
  end,
})
