-- Displays.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local equals = lu.assertEquals
local note, noted, rejects, refused = fixture.note, fixture.noted, fixture.rejects, fixture.refused

TestDisplays = {}

local hero

function TestDisplays.setUp()
  hero = fixture.start()
end

function TestDisplays.test_a_display_has_text_values_and_visibility_at_once()
  local display = rpg.display({
    kind = "ring", of = hero, text = "HP {hp}/{max_hp}", values = { radius = "attack / 4" },
  })
  equals({ display.text, display.values, display.visible }, { "HP 100/100", { radius = 2.5 }, true })
  equals({ display.kind, rpg.display({ text = "" }).kind }, { "ring", "hud" })
end

function TestDisplays.test_a_display_is_of_the_world_by_default()
  rpg.world:set_base("attack", 3)
  equals(rpg.display({ text = "{attack}" }).text, "3")
end

function TestDisplays.test_displays_are_brought_up_to_date_at_the_end_of_a_tick()
  local display = rpg.display({ of = hero, text = "{hp}", values = { share = "hp / max_hp" }, when = "hp < 50" })
  rpg.rule("r", { run = function() hero.hp = 25; note(display.text) end })
  hero.hp = 75
  equals({ display.text, display.visible }, { "100", false })
  rpg.tick()
  noted("100")
  equals({ display.text, display.values.share, display.visible }, { "25", 0.25, true })
end

function TestDisplays.test_a_display_that_is_not_live_is_evaluated_once()
  local display = rpg.display({ of = hero, text = "{hp}", values = { life = "hp" }, when = "hp > 50", live = false })
  hero.hp = 1
  rpg.tick()
  equals({ display.text, display.values.life, display.visible }, { "100", 100, true })
end

function TestDisplays.test_a_text_shows_the_name_booleans_and_formats()
  local display = rpg.display({ of = hero, text = "{name}: {alive}, {attack / 3}, {attack / 3:.1f}, {-attack:.0f}" })
  equals(display.text, "hero: true, 3.333333, 3.3, -10")
  rejects(function() rpg.display({ text = "{hp" }) end)
end

function TestDisplays.test_displays_lists_them_until_they_are_removed()
  local first, second = rpg.display({ text = "a" }), rpg.display({ text = "b", when = "up" })
  equals(rpg.displays(), { first, second })
  equals({ first:remove(), first:remove(), rpg.displays() }, { true, false, { second } })
end

function TestDisplays.test_a_display_goes_with_its_entity()
  local display = rpg.display({ of = hero, text = "{hp}" })
  hero.hp = 0
  equals(#rpg.displays(), 1)
  hero:despawn()
  equals({ rpg.displays(), display:remove() }, { {}, false })
  refused("gone", rpg.display({ of = hero, text = "{hp}" }))
end

function TestDisplays.test_the_audience_decides_who_sees_a_display()
  for _, audience in ipairs({ "all", "owner", "allies", "enemies" }) do
    rpg.display({ of = hero, text = audience, audience = audience })
  end
  for _, viewer in ipairs({ hero, rpg.spawn("ally"), rpg.spawn("enemy", { team = 2 }) }) do
    local texts = {}
    for index, display in ipairs(rpg.displays(viewer)) do
      texts[index] = display.text
    end
    note(table.unpack(texts))
  end
  noted("all owner allies", "all allies", "all enemies")
  equals(#rpg.displays(), 4)
end

function TestDisplays.test_displays_have_a_limit_apart_from_entities()
  for _ = 1, 10000 do
    rpg.display({ text = "x" })
  end
  rejects(function() rpg.display({ text = "one too many" }) end, "displays")
  equals({ rpg.spawn("e").id, #rpg.displays() }, { 2, 10000 })
end
