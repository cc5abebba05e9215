#!/usr/bin/env bash
# Files that are damaged, endless, too large, or cannot be written.
samples=$PWD/tests/samples
source "$(dirname "$0")/harness.sh"

# ---- Recordings ----

cp "$samples"/ambush.* .
# bad_recording SED_SCRIPT WORDS
bad_recording() {
  sed "$1" ambush.rpgrec >bad.rpgrec
  run 1 replay bad.rpgrec
  complains "$2"
}
bad_recording 's/"format"/"formal"/' "it has no 'format'"
bad_recording 's/"tick_rate": 60/"tick_rate": 0/' "'tick_rate' is not a number above 0"
bad_recording 's/"files"/"flies"/' "'files' is missing"
bad_recording 's/"ambush.lua": "./"ambush.lua": "x/' "the hash of 'ambush.lua' is malformed"
bad_recording 's/"final_checksum": "./"final_checksum": "/' "'final_checksum' is missing or malformed"
bad_recording 's/"folders"/"holders"/' "'folders' is missing"
bad_recording 's/"cry": "growl"/"cry": []/' "item 4 of 'inputs'"
bad_recording 's/"fields": {/"fields": 1, "other": {/' "item 3 of 'inputs'"
bad_recording 's/"results"/"insults"/' "item 1 of 'host_results'"
bad_recording 's/"results": \[/&{},/' "item 1 of 'host_results'"
iconv -f UTF-8 -t UTF-16 ambush.rpgrec >bad.rpgrec
run 1 replay bad.rpgrec
complains "UTF-16"

run 1 -e 'rpg.rule("r", { run = function() error("ouch") end }) rpg.tick()' --record faulty.rpgrec
run 1 replay faulty.rpgrec
complains "it plays as it was recorded, but with an error" "ouch"

# ---- Reports of simulations ----

write dice.lua 'rpg.metric("roll", rpg.random(6))' 'assert(rpg.random(2) == 1, "cursed")'
run 1 sim dice.lua --vs dice.lua --runs 8 --json
output >dice.json
run 1 report dice.json
complains "failed: dice.lua:2: cursed"
# bad_part SED_SCRIPT WORDS
bad_part() {
  sed "$1" dice.json >bad.json
  run 1 report bad.json
  complains "'bad.json'" "$2"
}
bad_part 's/"format"/"formal"/' "is not from 'rpgrun sim --json'"
bad_part 's/"version":1/"version":2/' "version"
bad_part 's/"settings"/"sittings"/' "'settings'"
bad_part 's/"scenarios"/"scenes"/' "'scenarios'"
bad_part 's/"command"/"comment"/g' "a scenario"
bad_part 's/"files":{/&"other":1,/' "a file's hash"
bad_part 's/"kind":"/&no /g' "a figure"

# ---- Size ----

head -c 3000000 /dev/zero | tr '\0' ' ' >long.lua
run 1 long.lua --memory 1
complains "cannot read 'long.lua': it is too large for the memory limit"
run 0 long.lua
run 0 -e 'rpg.world.data.text = ("x"):rep(100000)' --save long.json
run 0 -e 'rpg.rule("r", { on = "loaded", run = function(w) print(#w.data.text) end })' --load long.json --ticks 1
prints 100000

if is_windows; then exit; fi

# ---- Devices, and a disk that fills ----

run 1 replay /dev/zero
complains "not a recording" "line 1"
run 0 -i -e '' <<<':load /dev/zero'
complains "not a save"
run 0 -e '' --save /dev/null
[ -c /dev/null ] || fail "the device was replaced"
run 0 -i -e '' <<<':load .'
complains "cannot read '.'"

mkdir full
run 0 -e '' --save full/game.json
cp full/game.json before.json
trap '' XFSZ
ulimit -S -f 50
run 1 -e 'rpg.world.data.text = ("x"):rep(100000)' --save full/game.json
complains "cannot write 'full/game.json'"
cmp -s full/game.json before.json || fail "the old save was changed"
[ "$(echo full/*)" = full/game.json ] || fail "a temporary file is left"
