## bench [NAME...]      run the benchmarks, each beside its baseline: workloads, sheets, and each
##                      tests/bench/bench_NAME.c. Exits 1 if a target is missed
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need "${test_packages[@]}" luajit:luajit python3:python3
cd "$root"
configure release
build release

names=("$@")
if [[ $# -eq 0 ]]; then
  names=(tests/bench/bench_*.c)
  names=("${names[@]#tests/bench/bench_}")
  names=(workloads "${names[@]%.c}" sheets)
fi

status=0
for name in "${names[@]}"; do
  case $name in
  workloads) program=(tests/bench/workloads/compare build/release/rpgrun) ;;
  sheets) program=(bash tests/bench/sheets.sh build/release/rpgrun) ;;
  *) program=("build/release/tests/bench_$name") ;;
  esac
  [[ $name == sheets || -x ${program[0]} ]] || fail "there is no benchmark called '$name'"
  printf '\n== %s\n' "$name"
  "${program[@]}" || status=1
done
exit "$status"
