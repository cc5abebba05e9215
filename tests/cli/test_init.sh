# rpgrun init: the project works as its README says.
source "$(dirname "$0")/harness.sh"

run 0 init deep/game; shows 'Made a project in deep/game'; is_quiet
cd deep/game || exit 1
run 0 main.lua; shows 'chance to ignite' ' wins after '; is_quiet
run 0 test; ends_with '2 passed, 0 failed'
run 0 check; prints; complains 'all well'
run 0 -i main.lua <<<':explain hero attack'; shows 'attack of hero: 15' 'iron sword'
for file in .luarc.json .luacheckrc .rpg/types/rpg.lua .rpg/rpg/abilities.lua; do
  [ -s "$file" ] || fail "$file is missing"
done
if command -v luacheck >/dev/null; then
  luacheck --quiet . >"$scratch/out" || fail 'luacheck finds fault with the project'
fi

cd ../.. || exit 1
write mine/main.lua 'print("mine")'
run 1 init mine; complains "'mine/main.lua' exists already"
[ "$(ls -A mine)" = main.lua ] || fail 'it wrote beside the file that it would not overwrite'
run 0 mine/main.lua; prints mine
run 1 init mine/main.lua; complains 'is a file'
run 2 init; complains 'rpgrun init DIR'
run 0 init --help; shows 'rpgrun init my-game'
