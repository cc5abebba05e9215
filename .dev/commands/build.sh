## build [PRESET]       build build/release/rpgrun, or all of a preset: debug, sanitize, fuzz
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

if [[ $# -eq 0 ]]; then
  build_rpgrun
  exit
fi

if [[ $1 == fuzz ]]; then
  need "${test_packages[@]}" clang:clang libclang-rt-dev
else
  need "${test_packages[@]}"
fi
configure "$@"
build "$1"
