#!/usr/bin/env bash
# How long a run lasts, and what it depends on.
source "$(dirname "$0")/harness.sh"

write clock.lua 'rpg.rule("clock", { run = function() while true do print(rpg.now()); rpg.wait() end end })'
run 0 clock.lua --ticks 3; prints 1 2 3; is_quiet
run 0 clock.lua --ticks 0; prints
run 0 clock.lua --seconds 0.1; ends_with 6
run 0 clock.lua --seconds 0.101; ends_with 7
run 0 clock.lua --seconds 0.00001; prints 1
run 0 clock.lua --seconds 2 --tick-rate 62.5; ends_with 125
run 0 -e 'rpg.reset({ tick_rate = 2 })' clock.lua; ends_with 1200; complains "600 simulated seconds"
run 0 -e 'require "clock"; rpg.tick(2)' --ticks 1; prints 1 2 3

run 0 -e 'rpg.rule("once", { run = function() rpg.wait(5); print(rpg.now()) end })'; prints 301; is_quiet

stopper='rpg.rule("end", { run = function() rpg.wait(); rpg.stop() end })'
run 0 -e "$stopper" clock.lua --ticks 9; prints 1 2
run 0 -e "$stopper; rpg.tick(9); print(rpg.now()); rpg.tick(); print 'never'" clock.lua; prints 2
run 0 -e 'rpg.stop()' clock.lua; prints; is_quiet

write chance.lua 'local set = {}' \
  'for i = 1, 50 do set["key" .. i], set[{}], set[function() return i end] = i, i, i end' \
  'set[print], set[rpg.spawn("e")] = 0, 0' \
  'for key, value in next, set do print(key, value, math.random(1000)) end'
run 0 chance.lua
first=$(output)
for _ in 1 2 3 4 5; do
  run 0 chance.lua --seed 1; prints "$first"
done
run 0 chance.lua --seed 2
[ "$(output)" != "$first" ] || fail "another seed gave the same run"

write busy.lua 'rpg.rule("busy", { run = function() for _ = 1, arg[1] + 0 do end print "done" end })'
run 0 busy.lua 100000; prints "done"
run 1 busy.lua 100000 --budget 5000; prints; complains "busy.lua:1" "rule 'busy'" budget
run 1 busy.lua 20000000; prints
run 0 busy.lua 20000000 --budget 0; prints "done"

write hog.lua 'local function hog() local t = {} while true do t[#t + 1] = ("x"):rep(1000) .. #t end end' \
  'rpg.rule("hog", { run = arg[1] and function() while true do pcall(hog) end end or hog })' \
  'rpg.tick(2); print(rpg.errors()[1].code)'
run 0 hog.lua --memory 16; prints limit
run 0 hog.lua stubborn --memory 16; prints budget
run 1 -e 'return ("x"):rep(1 << 25)' --memory 16; complains "memory"

# The same bytes on every system, from a path and arguments that are not ASCII.
write 'héros 剑/ü.lua' 'print(arg[1], (require "épée"))'
write 'héros 剑/épée.lua' 'return "剑"'
LC_ALL=C.UTF-8 run 0 'héros 剑/ü.lua' ñ
printf 'ñ\t剑\n' | cmp -s - "$scratch/out" || fail "the output should be UTF-8, and end in LF alone"
