# The SDL2 game, played without a screen: walk, fight, take loot, die, and rewind.
script=$PWD/examples/game/crypt.lua
source "$(dirname "$0")/../cli/harness.sh"
export SDL_VIDEODRIVER=dummy SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0

# play MOVE...: leaves what the last move printed in `ending`.
play() {
  run 0 "$script" "$@"
  is_quiet
  ending=$(output | awk '/^tick/ { text = "" } { text = text $0 "\n" } END { printf "%s", text }')
}
ends_like() { [[ $ending =~ $1 ]] || fail "the end should match: $1"; }

play 30:d
ends_like 'hero at 14.0 7.0'
play 200:w
ends_like 'hero at 12.0 1.[45]' # the wall

play 480:_
ends_like 'tooltip: [A-Za-z]+ Sword of [A-Za-z]+.\+4 attack.*% chance to'
ends_like 'Attack 10.0'
before_taking=$ending
play 480:_ 2:e
ends_like 'Attack (1[4-9]|2.)'
[[ $ending != *tooltip* ]] || fail "the loot should be gone"
play 480:_ 200:de 100:r
[ "$ending" = "$before_taking" ] || fail "rewinding should undo everything"

play 1500:
ends_like 'Life 0/100.*banner: You died'
play 1500: 1000:r
ends_like '^tick 900,.*Life [1-9]' # ten seconds are kept

run 1 "$script" 10:x
complains "'10:x' should be"
run 1 nowhere.lua
complains nowhere.lua
