#!/usr/bin/env bash
# Where `require` looks, and where it does not.
source "$(dirname "$0")/harness.sh"

write game/main.lua 'for _, name in ipairs(arg) do print((require(name))) end'
write game/both.lua 'return "beside"'
write first/both.lua 'return "first"'
write first/shared.lua 'return "first"'
write second/shared.lua 'return "second"'
write second/pack/init.lua 'return ...'
write second/pack/part.lua ''
run 0 game/main.lua both shared pack pack.part pack/part --path first --path second/
prints beside first pack true true
run 1 game/main.lua shared; complains "main.lua:1:" "no 'shared.lua' in 'game' or the standard library"
run 1 game/main.lua both.lua; complains "leave out the '.lua'"

write game/slow.lua 'rpg.tick(2); return rpg.now()'
run 0 game/main.lua slow slow; prints 2 2

write game/hen.lua 'require "egg"'
write game/egg.lua 'require "hen"'
run 1 game/main.lua hen; complains "egg.lua:1:" "hen -> egg -> hen"

write game/broken.lua 'print "tried"; error("no")'
run 0 --path game -e 'pcall(require, "broken"); pcall(require, "broken")'; prints tried tried

write game-secrets/key.lua 'return "secret"'
ln -s ../game-secrets/key.lua game/link.lua
ln -s ../game-secrets game/door
ln -s both.lua game/alias.lua
ln -s game shortcut
for name in link door.key; do
  run 1 game/main.lua "$name"; prints; complains "leads out of the script folders"
done
for name in ../game-secrets/key "$PWD/game-secrets/key"; do
  run 1 game/main.lua "$name"; prints; complains "not a name below the script folders"
done
run 0 shortcut/main.lua alias; prints beside
run 0 game/main.lua link --path game-secrets; prints secret
mkfifo game/pipe.lua
run 1 game/main.lua pipe; complains "not found"

printf '\xef\xbb\xbf#!/usr/bin/env rpgrun\r\nprint([[a\r\nb]])\r\nerror("here")\r\n' >game/windows.lua
run 1 game/windows.lua; prints a b; complains "windows.lua:4: here"
run 1 game/main.lua windows; prints a b; complains "windows.lua:4: here"
printf '\xff\xfep\0' >game/wide.lua
run 1 game/wide.lua; complains "wide.lua" "UTF-16"
printf '\033LuaT' >game/compiled.lua
run 1 game/main.lua compiled; complains "compiled.lua" "bytecode"
