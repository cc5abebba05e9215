#!/usr/bin/env bash
# A mistake in a script gives its place and its cause, and status 1.
source "$(dirname "$0")/harness.sh"

write syntax.lua 'print "early"' 'if then'
run 1 syntax.lua; prints; complains "syntax.lua:2:" "near 'then'"
run 1 -e 'x ='; complains "(command line):1:"
run 1 - <<<'error("piped")'; complains "stdin:1: piped"
run 1 -e 'error({})'; complains "table: #" "(command line):1:"
run 1 -e 'error(setmetatable({}, { __tostring = function() return "described" end }))'; complains described
run 1 -e 'error(setmetatable({}, { __tostring = error }))'; complains "an error that is a table"
run 1 -e 'local _ <close> = setmetatable({}, { __close = function() print "closed" end }); error()'
prints closed

write deep.lua 'local function inner() error("deep") end' 'inner()'
run 1 -e 'require "deep"'; complains "deep.lua:1: deep" "deep.lua:2:" "(command line):1:"

# typo CODE WRONG RIGHT
typo() {
  write typo.lua 'rpg.stat("attack"); rpg.buff("burning"); rpg.event("shout"); rpg.damage_type("fire")' \
    'rpg.resource("hp", { max = 9, life = true }); rpg.item("sword", { slot = "hand" }); local e = rpg.spawn("e")' "$1"
  run 1 typo.lua; complains "typo.lua:3:" "'$2'" "did you mean '$3'?"
}
typo 'print(e.atack)' atack attack
typo 'e:aply("burning")' aply apply
typo 'e:apply("burnig")' burnig burning
typo 'e:emit("shuot")' shuot shout
typo 'e:take_damage(1, { type = "frie" })' frie fire
typo 'rpg.make("swrod")' swrod sword
typo 'rpg.stat("power", { base = "2 * atack" })' atack attack
typo 'rpg.buff("b", { duraton = 1 })' duraton duration
typo 'rpg.buff("b", { on_strat = print })' on_strat on_start
typo 'rpg.buff("b", { refresh = "restrat" })' restrat restart

write leak.lua 'rpg.rule("leak", { loop = true, run = function() print "ran"; error("drip") end })'
run 1 leak.lua --ticks 3; prints ran ran ran; complains "leak.lua:1: drip" "rule 'leak'" "3 times in all"
run 0 -e 'require "leak"; rpg.tick(); rpg.errors(); rpg.stop()'

if [ -w /dev/full ]; then
  "$program" -e 'print "lost"' >/dev/full 2>"$scratch/err" && fail "output was lost without a failure"
  complains "cannot write"
fi
