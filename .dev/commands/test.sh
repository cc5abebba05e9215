## test [PRESET] [...]  run the tests in release and under the sanitizers, or in one preset;
##                      other arguments go to ctest: ./dev test debug -R engine
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

presets=(release sanitize)
if [[ $# -gt 0 && $1 != -* ]]; then
  presets=("$1")
  shift
fi

need "${test_packages[@]}"
if [[ ${presets[0]} == release ]]; then need_browser; fi
cd "$root"
for preset in "${presets[@]}"; do
  configure "$preset"
  build "$preset"
  ctest --preset "$preset" --parallel "$cores" "$@"
done
