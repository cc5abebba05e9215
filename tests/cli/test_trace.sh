# --trace, --trace-file, --profile and --realtime.
source "$(dirname "$0")/harness.sh"

write main.lua 'rpg.resource("hp", { max = 50, life = true }); rpg.event("ping")' \
  'rpg.buff("ward", { immune = { "curse" }, reentrant = false,' \
  '  on_took_damage = function(self) self.owner:take_damage(1) end })' \
  'rpg.buff("hex", { tags = { "curse" } })' \
  'rpg.rule("slow", { on = "ping", when = "alive", busy = "drop", run = function(e)' \
  '  for _ = 1, 200000 do end e:take_damage(4); rpg.wait() end })' \
  'local hero, foe = rpg.spawn("hero"), rpg.spawn("the \"foe\"")' \
  'hero:apply("ward"); hero:apply("hex"); hero:emit("ping"); hero:emit("ping")' \
  'rpg.display({ of = hero, text = "HP {hp}" })'

run 0 main.lua; prints
run 0 --trace main.lua; is_quiet
shows "     0  hero #1: buff 'hex' refused: immune" "     1  hero #1: rule 'slow' dropped a trigger: it is busy" \
  "on_took_damage skipped: it is running already" "rule 'slow' started, on ping"
whole=$(output)
run 0 --trace --sync-test main.lua; prints "$whole"
run 0 --trace=damage main.lua
prints '     1  hero #1: took 4 untyped damage, 0 absorbed, 46 life left' \
  '     1  hero #1: took 1 untyped damage, 0 absorbed, 45 life left'
run 0 '--trace=hex,the "foe"' --json main.lua
prints '{"tick":0,"entity":"the \"foe\"","id":2,"topic":"entity","text":"spawned"}' \
  '{"tick":0,"entity":"hero","id":1,"topic":"effect","text":"buff '"'hex'"' refused: immune"}'

run 0 --trace=ability -e 'rpg.ability("zap"); rpg.use_ability(rpg.spawn("ability"), "zap")'
prints "     0  ability #1: used 'zap'"

run 0 --trace-file trace.json --tick-rate 10 main.lua; prints
grep -qF '"cat":"damage","ph":"i","s":"t","ts":100000,"pid":1,"tid":1' trace.json || fail 'no hit in the file'
[ "$(tail -n 1 trace.json)" = ']}' ] || fail 'the file is not closed'
for option in --trace-file --record --save; do
  run 2 $option no/such.json main.lua; complains 'in a folder that exists'
  run 2 -e 'x = 1' $option main.lua; complains 'a file to write that is not a script'
done
run 2 --json main.lua; complains '--trace'

run 0 --profile --checksum main.lua
[ "$(output | awk 'NR > 1 && NF > 1 { $2 = $3 = $4 = ""; print }' | sort)" = \
  "$(printf '%s\n' "1    buff 'ward' on_took_damage" "2    conditions of rule 'slow'" "2    rule 'slow'")" ] ||
  fail 'the calls are miscounted'
output | awk 'NR > 1 && NF > 1 { print $2 }' | LC_ALL=C sort -c -r -n || fail 'the worst should be first'
[ "$(output | tail -n 1 | wc -w)" -eq 1 ] || fail 'the checksum should be last'
run 0 --profile --json main.lua; shows "{\"site\":\"rule 'slow'\",\"calls\":2,\"own_ms\":"

began=$SECONDS
run 0 --realtime --tick-rate 10 --seconds 1.1 --record run.rpgrec main.lua
prints '     0  [hud] hero: HP 50' '     1  [hud] hero: HP 45'
[ $((SECONDS - began)) -ge 1 ] || fail 'it ran ahead of the clock'
run 0 --ticks 2 --record run.rpgrec main.lua
run 0 replay --realtime run.rpgrec; shows '[hud] hero: HP 45'

# A replay tells what its run would have.
run 0 --trace --checksum --trace-file run.json --save run.save --ticks 2 main.lua; told=$(output)
run 0 replay --trace --checksum --trace-file replay.json --save replay.save run.rpgrec; prints "$told"; is_quiet
cmp -s <(cat run.json run.save) <(cat replay.json replay.save) || fail 'the files differ from those of the run'
run 0 replay --profile --json run.rpgrec; shows "{\"site\":\"rule 'slow'\",\"calls\":2,"
run 2 replay --json run.rpgrec; complains '--trace'

run 0 --trace=dammage -e 'rpg.spawn("e")'; complains "no line of the trace matched 'dammage'"
run 0 --trace=entity -e 'rpg.spawn("e")'; is_quiet

# Entities that share a number stay apart.
twice='rpg.spawn("e"); rpg.reset(); rpg.spawn("e")'
run 0 --trace --trace-file trace.json -e "$twice"
prints '     0  e #1: spawned' '------  reset 1' '     0  e #1: spawned'
tracks() { grep '"spawned"' trace.json | grep -o '"pid":[0-9]*,"tid":[0-9]*' | xargs; }
[ "$(tracks)" = 'pid:1,tid:1 pid:2,tid:1' ] || fail "the tracks are $(tracks)"
run 0 --trace --json -e "$twice"
ends_with '{"tick":0,"entity":"e","id":1,"topic":"entity","text":"spawned","resets":1}'
run 0 --trace-file trace.json -e 'local empty = rpg.save(); rpg.spawn("a"); rpg.load(empty); rpg.spawn("b")'
[ "$(tracks)" = 'pid:1,tid:1 pid:1,tid:2' ] || fail "the tracks are $(tracks)"

# No file takes the place of a standard stream that is closed.
if ! is_windows; then
  noisy='print(("x"):rep(10000)); rpg.spawn("e"):has("xxxx")'
  "$program" -e "$noisy" --trace-file trace.json >&- 2>"$scratch/err" && fail 'the lost output should be a failure'
  complains 'cannot write to standard output'
  ! grep -q xxxx trace.json || fail 'standard output is in the trace'
  "$program" -e "$noisy" --trace-file trace.json >/dev/null 2>&-
  ! grep -q xxxx trace.json || fail 'standard error is in the trace'
fi
