## run ARG...           build rpgrun and run it: ./dev run examples/arena.lua --seed 7
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

if [[ ${1-} == edit ]]; then
  need "${build_packages[@]}" "${workbench_packages[@]}"
  # CMake does not look again by itself for what it did not find.
  if grep -qsE '^RPG_(CIVETWEB|MITHRIL)_.*NOTFOUND$' "$root/build/release/CMakeCache.txt"; then
    quietly cmake "$root/build/release"
  fi
fi
build_rpgrun
exec "$root/build/release/rpgrun" "$@"
