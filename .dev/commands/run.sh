## run ARG...           build rpgrun and run it: ./dev run examples/arena.lua --seed 7
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

build_rpgrun
exec "$root/build/release/rpgrun" "$@"
