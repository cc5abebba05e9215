-- Leaving a world: nothing of a character's happens twice, and nothing is taken from it in the world that it has left.
local lu = require "luaunit"
local rpg = require "rpg"
local fixture = require "fixture"

local note, noted, raises = fixture.note, fixture.noted, fixture.raises

TestDepartures = {}

--- A world in which each way of having work pending makes the payer give the banker 10 gold.
local function open_bank()
  fixture.start()
  rpg.var("gold", 0)
  rpg.var("due", false)
  rpg.event("wake")
  local banker = rpg.spawn("banker")
  local function pay(e)
    e.gold, banker.gold = e.gold - 10, banker.gold + 10
  end
  rpg.rule("told", { on = "ping", run = pay })
  rpg.rule("due", { each = "payer", when = "due", run = pay })
  rpg.rule("woken", { each = "payer", run = function(e) rpg.wait_event("wake"); pay(e) end })
  rpg.rule("far", { each = "payer", run = function(e) rpg.wait_until("x > 5"); pay(e) end })
  rpg.rule("lost", { on = "lost_buff", when = "ev.tags.bond", run = pay })
  rpg.buff("debt", { duration = 1, on_finish = function(self) pay(self.owner) end })
  rpg.buff("tithe", { rules = { { on = "gained_buff", run = pay } } })
  rpg.buff("bond", { tags = "bond" })
  return banker
end

function TestDepartures.test_a_payment_that_is_pending_is_made_once()
  for way, begin in pairs({
    event = function(e) e:emit("ping") end,
    delayed = function(e) e:emit("ping", {}, { delay = 1 }) end,
    condition = function(e) e.due = true end,
    awaited_event = function(e) e:emit("wake") end,
    awaited_condition = function(e) e.x = 9 end,
    built_in_event = function(e) e:apply("bond"):remove() end,
    hook = function(e) e:apply("debt") end,
    rule_of_a_buff = function(e) e:apply("tithe") end,
  }) do
    local banker = open_bank()
    local payer = rpg.spawn("payer", { tags = "payer", gold = 100 })
    rpg.tick()
    begin(payer)
    local text = assert(rpg.export_and_despawn(payer))
    rpg.tick(3)
    local paid_here = banker.gold
    banker = open_bank()
    payer = rpg.import(text)[1]
    rpg.tick(3)
    lu.assertEquals({ way, paid_here, banker.gold, payer.gold }, { way, 0, 10, 90 })
  end
end

local function define_payments()
  rpg.event("exported")
  rpg.rule("queued", { on = "ping", run = fixture.noting("queued") })
  rpg.rule("lost", { on = "lost_buff", run = fixture.noting("lost") })
  rpg.rule("drop gold", { on = "despawned", run = function(e) note("drop", e.name) end })
  rpg.rule("tidy", { on = "exported", each = "trader", run = function(e) note("tidy", e.name, e.valid) end })
  rpg.buff("bond", { duration = 3, ends_with_source = true, on_finish = fixture.note_finish })
  rpg.buff("leash", { on_finish = fixture.note_finish })
  rpg.rule("escrow", { each = "trader", run = function()
    local _ <close> = setmetatable({}, { __close = fixture.noting("refund") })
    rpg.own(rpg.find("hero"):apply("leash"))
    rpg.wait(4)
  end })
  rpg.rule("heir", { run = function()
    note("inherits", rpg.wait_event("despawned", { of = rpg.find("dog") or rpg.world }) ~= nil)
  end })
end

function TestDepartures.test_what_has_moved_happens_in_the_new_world_alone()
  for _, is_saved in ipairs({ false, true }) do
    fixture.start()
    define_payments()
    local trader, dog = rpg.spawn("trader", { tags = "trader" }), rpg.spawn("dog")
    dog:apply("bond", { source = trader })
    rpg.tick()
    trader:emit("ping")
    rpg.find("hero"):emit("ping")
    local text, waiting = rpg.export_and_despawn({ trader, dog })
    lu.assertEquals({ trader.valid, dog.valid, waiting }, { false, false, { "escrow" } })
    if is_saved then
      local checksum = rpg.checksum()
      rpg.load((rpg.save()))
      lu.assertEquals(rpg.checksum(), checksum)
    end
    rpg.tick(9)
    -- All but the last are of those who stay.
    noted("leash removed", "queued", "lost", "inherits false", "tidy trader false")

    fixture.start()
    define_payments()
    rpg.import(text)
    rpg.find("dog"):despawn()
    noted("bond despawn")
    rpg.tick(9)
    noted("queued", "drop dog", "lost", "refund")
  end
end

local function open_shop()
  local shop = fixture.start()
  rpg.var("gold", 100)
  rpg.event("buy")
  rpg.event("offer")
  local function sell(seller, buyer)
    seller.gold = seller.gold + 10
    buyer.gold = buyer.gold - 10
  end
  rpg.rule("sale", { on = "buy", run = function(e, ev) sell(e, ev.buyer) end })
  rpg.rule("bid", { on = "offer", run = function(e, ev) sell(ev.seller, e) end })
  rpg.rule("toll", { on = "took_damage", run = function(e, ev) sell(e, ev.source) end })
  local guest = rpg.spawn("guest")
  rpg.rule("barker", { run = function() rpg.wait_event("ping", { of = guest }); sell(shop, guest) end })
  rpg.tick()
  return shop, guest
end

function TestDepartures.test_it_is_refused_while_an_event_with_one_who_stays_is_queued()
  for way, begin in pairs({
    on_the_other = function(shop, guest) shop:emit("buy", { buyer = guest }) end,
    on_the_leaver = function(shop, guest) guest:emit("offer", { seller = shop }) end,
    built_in = function(shop, guest) shop:take_damage(1, { source = guest }) end,
    awaited = function(_, guest) guest:emit("ping") end,
  }) do
    local shop, guest = open_shop()
    begin(shop, guest)
    local checksum = rpg.checksum()
    fixture.refused("busy", rpg.export_and_despawn(guest))
    lu.assertEquals(rpg.checksum(), checksum)
    rpg.tick()
    guest = rpg.import((assert(rpg.export_and_despawn(guest))))[1]
    lu.assertEquals({ way, shop.gold, guest.gold }, { way, 110, 90 })
  end
end

function TestDepartures.test_an_event_among_those_who_leave_goes_along()
  local shop, guest = open_shop()
  shop:emit("buy", { buyer = guest })
  local text = assert(rpg.export_and_despawn({ shop, guest }))
  open_shop()
  shop, guest = table.unpack(rpg.import(text))
  rpg.tick()
  lu.assertEquals({ shop.gold, guest.gold }, { 110, 90 })
end

local function define_robbery()
  rpg.var("gold", 100)
  rpg.buff("marked", {})
  rpg.rule("rob", { on = "ping", run = function(thief, ev)
    local victim, loot = ev.victim, ev.victim.gold
    ev.victim = nil
    rpg.wait(3)
    victim.gold = 0
    thief.gold = thief.gold + loot
  end })
end

function TestDepartures.test_a_waiting_run_takes_nothing_from_an_entity_in_another_world()
  for _, leaver in ipairs({ "victim", "hero" }) do
    for _, is_saved in ipairs({ false, true }) do
      local thief = fixture.start()
      define_robbery()
      thief:emit("ping", { victim = rpg.spawn("victim") })
      rpg.tick()
      local text = assert(rpg.export_and_despawn(rpg.find(leaver)))
      if leaver == "hero" then
        fixture.start()
        define_robbery()
        thief = rpg.import(text)[1]
      end
      rpg.tick()
      if is_saved then rpg.load((rpg.save())) end
      rpg.tick(9)
      fixture.reported("script", "entity 'victim'", "is in another world")
      lu.assertEquals(thief.gold, 100)
    end
  end
end

function TestDepartures.test_only_its_name_is_left_however_long_ago_it_went()
  local hero = fixture.start()
  define_robbery()
  local guest, ghost = rpg.spawn("guest"), rpg.spawn("ghost")
  hero.data.guest, hero.data.ghost = guest, ghost
  ghost:despawn()
  assert(rpg.export_and_despawn(guest))
  local function check()
    guest, ghost = hero.data.guest, hero.data.ghost
    lu.assertEquals({ guest.name, guest.valid, guest.alive }, { "guest", false, false })
    raises(function() return guest.gold end, "is in another world")
    raises(function() return guest.data end, "is in another world")
    raises(function() guest.gold = 0 end, "is in another world")
    raises(function() guest.data = {} end, "is in another world")
    fixture.refused("gone", guest:apply("marked"))
    ghost.gold = 0
  end
  for _, step in ipairs({
    function() end,
    function() rpg.tick(2) end,
    function() rpg.load((rpg.save())) end,
    function() hero:apply("marked", { source = guest }) end,
    function() rpg.load((rpg.save())) end,
    function() hero = rpg.import((rpg.export_and_despawn(hero)))[1] end,
    function() hero:buff("marked"):remove(); rpg.tick(2) end,
  }) do
    step()
    check()
  end
end

function TestDepartures.test_none_leaves_if_one_cannot()
  local hero = fixture.start()
  rpg.buff("bond", { on_finish = fixture.note_finish })
  hero:apply("bond")
  local ghost = rpg.spawn("ghost")
  ghost:despawn()
  raises(function() rpg.export_and_despawn({ hero, ghost }) end, "was despawned")
  raises(function() rpg.export_and_despawn({ hero, rpg.world }) end, "the world's entity")
  hero:despawn()
  noted("bond despawn")
  rpg.rule("early", { run = function() rpg.export_and_despawn(rpg.spawn("dog")) end })
  rpg.tick()
  fixture.reported("script", "from inside a rule")
end
