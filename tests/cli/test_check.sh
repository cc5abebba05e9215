# rpgrun check: every problem, each once, and nothing that only follows from another.
examples=$(cd "$(dirname "$0")/../../examples" && pwd)
source "$(dirname "$0")/harness.sh"

# at PLACE...: standard output has one line for each, in this order.
at() { [ "$(output | cut -d: -f1,2)" = "$(printf '%s\n' "$@")" ] || fail "the places should be: $*"; }

write errors.lua \
  'rpg.stat("attack", { base = "10 +", rond = "floor" })' \
  'rpg.resource("hp", { max = "atack", life = true })' \
  'rpg.buff("burn", { perod = 1, damage = { amount = "attack * power" }, params = { power = 1 },' \
  '  modifiers = { { "atack", add = 1 }, { "attack", add = "power" }, { "attack", ad = 1 } } })' \
  'rpg.rule("r", { on = "dyed", when = "ev.amount > hp", run = print })' \
  'rpg.stat("attack")' \
  'assert(not pcall(rpg.stat, "attack"))' \
  'require("rpg.abilities").define("zap", { colldown = 1, on_use = print })' \
  'rpg.trait("quick", { modifiers = { { "zap_cooldown", inc = -0.1 } } })' \
  'rpg.spawn("e", { hpp = 1 }):apply("burn", { params = { power = 2 } })' \
  'print("unseen"); rpg.tick(); error("unreached")'
run 1 check errors.lua
at errors.lua:{1,1,2,3,3,3,5,6,8,10}
shows "did you mean 'round'" "did you mean 'period'" "did you mean 'died'" 'already defined, at errors.lua:1'
complains '10 errors'

write warnings.lua \
  'rpg.stat("attack", { tags = { "offence" } }); rpg.event("cast")' \
  'rpg.event("shout")' \
  'rpg.buff("heap", { max_stacks = 3, tags = { "debuff.stun" }, on_shout = function(self)' \
  '  self.owner:apply("haep") -- self.owner:apply("only a comment")' \
  '  self.owner:dispel("debuff"); self.owner:dispel "curse"; self.owner:emit_after(1, "cast")' \
  '  self.owner:emit("casst") end })' \
  'rpg.buff("banner", { aura = { buff = "inspired", radius = 1 } })' \
  "rpg.buff('wary', { when = 'has(\"debuf\") or stacks_of(\"nope\") > 1 or has(\"banner\")' })" \
  'rpg.trait("t", { each = "palyer", modifiers = { { tag = "offense", add = 1 } } })' \
  'rpg.item("sword", { slot = "hand", tags = { "weapon.sword" }, max_suffixes = 0 })' \
  'rpg.affix("Ringing", { weight = { { "ring", 1 } } })' \
  'rpg.affix("of Nothing", { kind = "suffix" })' \
  'rpg.affix("Keen", { weight = { { "weapon", 1 } } }); rpg.affix("Unique", { weight = 0 })' \
  'rpg.buff("by formula", { max_stacks = 3, modifiers = { { "attack", add = "stacks" } } })' \
  'rpg.buff("by hook", { max_stacks = 3, on_refresh = function(self) print(self.stacks) end })' \
  'rpg.buff("by others", { max_stacks = 3 })' \
  'rpg.spawn("e", { tags = { "player" } }):stacks("by others")'
run 0 check warnings.lua
at warnings.lua:{2,3,4,5,6,7,8,8,9,9,11,12}
shows "warning: event 'shout' is never raised" "buff 'heap' has max_stacks, but never reads" \
  "buff 'haep' is never defined (did you mean 'heap'?)" "tag 'curse'" "buff 'inspired'" "'debuf'" "'nope'" \
  "did you mean 'player'" "did you mean 'offence'" "affix 'Ringing' cannot roll"

write sheet/main.lua 'rpg.stat("attack"); rpg.item("ring", { slot = "finger", tags = "ring" })' \
  'rpg.affix_table("bad.csv")' 'rpg.affix_table("odd.csv")' 'rpg.archetype("a", { items = {' \
  '  { base = "ring", affixes = { { name = "A" } } } } })'
write sheet/bad.csv 'name,stat,op,min' 'A,atack,add,1' 'B,attack,ad,1'
write sheet/odd.csv 'name,stat,op,min,tags' 'C,attack,add,1,ring' 'D,attack,add,1,boots'
run 1 check sheet; at sheet/bad.csv:{2,3} sheet/odd.csv:3; shows "affix 'D' cannot roll"

# Modules: through the script that requires them, in the order that a game would, or each alone.
write game/content/stats.lua 'rpg.stat("attack")'
write game/content/buffs.lua 'rpg.buff("b", { modifiers = { { "attack", add = 1 } } })'
write game/content/more.lua 'require "content.stats"' 'rpg.buff("c", { duration = "atack" })'
write game/main.lua 'for _, name in ipairs({ "stats", "buffs", "more" }) do require("content." .. name) end'
write game/test_it.lua 'error("tests are not content")'
for path in game game/content game/content/more.lua; do
  run 1 check $path; at game/content/more.lua:2
done
write game/content/stats.lua 'rpg.stat("attack"'
write game/content/more.lua 'require "content.stats"' 'rpg.buff("c", { duration = "attack" })'
run 1 check game; at game/content/stats.lua:2
write apart/one.lua 'rpg.stat("attack")'
write apart/two.lua 'rpg.stat("attack")' 'rpg.buff("b", { on_start = function() return nil + 1 end })' \
  'rpg.spawn("e"):apply("b")' 'rpg.find("e"):apply("missing")'
run 1 check apart; at apart/two.lua:{2,4}; shows "buff 'b' on_start"

run 2 check nowhere; complains 'no such file or folder'
run 2 check sheet/bad.csv; complains 'not a Lua file'
mkdir empty; run 1 check empty; complains 'nothing to check'

# Content that spawns nothing leaves tags to the game, whatever archetypes it has.
write boss.lua 'rpg.archetype("lich", { tags = { "undead" } })' 'rpg.trait("a", { each = "player" })' \
  'rpg.trait("b", { each = "undaed" })'
run 0 check boss.lua; at boss.lua:3

# What the library defines for the content is judged as the content's; its own definitions are not.
write library.lua 'rpg.resource("hp", { max = 9, life = true }); rpg.item("axe", { slot = "hand" })' \
  'for name in ("abilities combat statuses procs loot turns"):gmatch("%a+") do require("rpg." .. name) end' \
  'require("rpg.turns").buff("venom", { turns = 2, max_stacks = 3 })' \
  'require("rpg.loot").tiers("Ringing", { weight = { { "ring", 1 } }, tiers = { {} } })' \
  'require("rpg.loot").unique("Fang", { base = "axe" }); require("rpg.procs").define("bash", { cooldown = 1 })' \
  'require("rpg.abilities").define("zap", { charges = 2, cooldown = 1, cast_time = 1, on_use = print })'
run 0 check library.lua; at library.lua:4

write displays.lua 'rpg.display({ text = "{one}" }):remove()' 'rpg.display({ text = "{two}" })' 'rpg.buff("b", { x = 1 })'
run 1 check displays.lua; at displays.lua:{1,2,3}

write hosted/rules.lua 'rpg.event("keys") -- check: ignore' '' 'rpg.event("pad")' 'rpg.stat(1) -- check: ignore'
write hosted/host.lua '-- check: ignore' 'require "ffi"'
run 1 check hosted; at hosted/rules.lua:{3,4}
run 0 check "$examples"; complains 'all well'
