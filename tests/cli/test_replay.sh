# --record, rpgrun replay, and recordings under rpgrun test.
samples=$PWD/tests/samples
released=$PWD/tests/released/0.1.0
source "$(dirname "$0")/harness.sh"

write game/rules.lua 'rpg.var("gold", 0)' 'return { wage = 5 }'
write game/main.lua 'local rules = require "rules"' \
  'local e = rpg.spawn(arg[1])' \
  'for _ = 2, tonumber(arg[2]) do rpg.spawn("extra") end' \
  'rpg.tick(7)' \
  'e.gold = rules.wage + rpg.random(100)' \
  'e.data.note = rules.note' \
  'print(greeting, e.name, e.gold)'
mkdir takes
run 0 game/main.lua hero 1 --seed -9 --tick-rate 62.5 --ticks 9 -e 'greeting = "hi"' --record takes/small.rpgrec
said=$(output)
run 0 game/main.lua hero 12000 --ticks 9 --record takes/large.rpgrec

# The project moves, and the working folder is another.
mkdir moved elsewhere
mv game takes moved
cd elsewhere || exit 1
run 0 replay ../moved/takes/small.rpgrec --sync-test
prints "$said"
is_quiet
cd ../moved || exit 1
run 0 test .
ends_with "2 passed, 0 failed"

# A change that does not matter is named, and passes.
echo '-- a comment' >>game/rules.lua
run 0 replay takes/small.rpgrec
complains "game/rules.lua' has changed"

# One that does is found at its tick, between the full checksums of a large world too.
sed -i 's/wage = 5/wage = 6/' game/rules.lua
for size in small large; do
  run 1 replay takes/$size.rpgrec
  complains "rules.lua' has changed" "differs from the recording at tick 7:"
done
run 1 test takes
shows "FAILED takes/small.rpgrec" "at tick 7"
sed -i 's/wage = 6/wage = 5, note = 1/' game/rules.lua
run 1 replay takes/small.rpgrec
complains "at tick 7:"
run 1 replay takes/large.rpgrec
complains "could have missed it"
rm game/main.lua
run 1 replay takes/small.rpgrec
complains "cannot read" "game/main.lua"

# A recording holds the save that its run loaded.
write purse.lua 'rpg.var("gold", 0)' 'rpg.spawn("été d'"'"'or", { gold = tonumber(arg[1]) })' \
  'rpg.rule("tell", { on = "loaded", run = function() print(rpg.entity(1).gold) end })'
run 0 purse.lua 7 --save purse.json
run 0 purse.lua 0 --load purse.json --record purse.rpgrec
rm purse.json
run 0 replay purse.rpgrec
prints 7

# A run that fails is recorded, and fails again.
write broken.lua 'rpg.tick(2)' 'error("ouch")'
run 1 broken.lua --record broken.rpgrec
run 1 replay broken.rpgrec
complains "broken.lua:2: ouch"
too_long=$(printf 'x%.0s' {1..300}).rpgrec
run 1 -e 'x = 1' --record "$too_long"
complains "cannot write" "xxx"
run 2 replay
run 2 replay brokn.rpgrec
complains "broken.rpgrec"

# The sample, as editors and other tools leave it.
cp "$samples"/ambush.* .
run 0 replay ambush.rpgrec
said=$(output)
{ printf '\xEF\xBB\xBF' && sed 's/^ */\t/; s/\(: [0-9]*\),$/\1.0,/; s/$/\r/' ambush.rpgrec; } >windows.rpgrec
run 0 replay windows.rpgrec
prints "$said"

# A recording of version 1 plays without its checksums, and says nothing of the standard library.
cp "$released"/camp.* .
run 0 replay camp.rpgrec
prints "$(head -n 2 camp.txt)"
complains "version 1, so its checksums cannot be compared"
[ "$(wc -l <"$scratch/err")" -eq 1 ] || fail "there should be one warning"
echo '-- a comment' >>camp.lua
run 0 replay camp.rpgrec --record camp.rpgrec
complains "camp.lua' has changed"
run 0 replay camp.rpgrec
prints "$(head -n 2 camp.txt)"
is_quiet

# Written again, it has every input and host result.
as_version_1() { sed -E 's/"version": 2/"version": 1/; s/"[0-9a-f]{16}"(,?)$/"0000000000000000"\1/' ambush.rpgrec; }
as_version_1 >old.rpgrec
run 0 replay old.rpgrec --record new.rpgrec
prints "$said"
inputs_and_results() { sed -n '/"host_functions"/,/"checksums"/p' "$1"; }
[ "$(inputs_and_results new.rpgrec)" = "$(inputs_and_results old.rpgrec)" ] || fail "the inputs or results differ"
run 0 replay new.rpgrec
is_quiet

# Its calls of host functions must still match, and a replay that fails writes nothing.
as_version_1 | sed 's/"call": "line_of_sight"/"call": "other"/' >old.rpgrec
run 1 replay old.rpgrec --record unwritten.rpgrec
complains "at tick 2: scripts called a host function"
[ ! -e unwritten.rpgrec ] || fail "nothing should be written"
as_version_1 | sed 's/"emit": "order"/"emit": "ignored"/' >old.rpgrec
run 1 replay old.rpgrec
complains "at tick 2: scripts did not call a host function"

# refused SED_SCRIPT WORDS
refused() {
  sed "$1" ambush.rpgrec >bad.rpgrec
  run 1 replay bad.rpgrec
  complains "bad.rpgrec: " "$2"
}
refused 'd' "it is empty"
refused '40q' "cut short"
refused "1s/\$/$(printf '"a member before the cut, number %s": 0,' $(seq 40))/;1q" "cut short"
refused '1s/.*/hello/' "not a recording"
refused 's/rpgrun recording/rpgrun save/' "its format is 'rpgrun save'"
refused 's/"version": 2/"version": 3/' "version 3, which is newer"
refused 's/"seed": "1"/"seed": "one"/' "'seed'"
refused 's/"nesting": 32/"nesting": -1/' "'nesting'"
refused 's/"nesting": 32/"nesting": 900/' "a limit is out of range"
refused 's/"emit"/"omit"/' "item 3 of 'inputs'"
refused 's/"tick": 12/"tick": 99/' "past the last checksum"
refused '/"checksums"/{n;s/"./"x/}' "item 1 of 'checksums'"
refused 's/"value": 20.5/"value": 21/' "at tick 9"
refused 's/"call": "line_of_sight"/"call": "other"/' "at tick 2: scripts called a host function"
