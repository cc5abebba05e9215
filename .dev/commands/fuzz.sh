## fuzz [NAME] [...]    run each fuzzer of tests/fuzz/, or one, for ten minutes; other arguments
##                      go to libFuzzer: ./dev fuzz api -max_total_time=30
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

cd "$root"
names=()
for file in tests/fuzz/fuzz_*.c; do
  file=${file#tests/fuzz/fuzz_}
  names+=("${file%.c}")
done
if [[ $# -gt 0 && $1 != -* ]]; then
  [[ -f tests/fuzz/fuzz_$1.c ]] || fail "no fuzzer '$1'; there are: ${names[*]}"
  names=("$1")
  shift
fi

need "${test_packages[@]}" clang:clang libclang-rt-dev
configure fuzz
for name in "${names[@]}"; do
  build fuzz "fuzz_$name"
  corpus=build/fuzz/corpus/$name
  mkdir -p "$corpus"
  say "fuzzing $name; an input that fails is written to build/fuzz/"
  # With tens of thousands of features, the entropic schedule takes longer than the inputs do.
  "build/fuzz/tests/fuzz_$name" -max_total_time=600 -entropic=0 -timeout=20 -print_final_stats=1 \
    "-artifact_prefix=build/fuzz/$name-" "$@" "$corpus" "tests/fuzz/seeds/$name"
done
