## bench [NAME...]      run the benchmarks, each beside its baseline: workloads, small_fight, sheets,
##                      sim_jobs, workbench, javascript and each tests/bench/bench_NAME.c. Exits 1 if a
##                      target is missed
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need "${test_packages[@]}" luajit:luajit python3:python3 valgrind:valgrind
cd "$root"
configure release
build release rpgrun
build release benchmarks

names=("$@")
if [[ $# -eq 0 ]]; then
  names=(tests/bench/bench_*.c)
  names=("${names[@]#tests/bench/bench_}")
  names=(workloads small_fight "${names[@]%.c}" sheets sim_jobs workbench javascript)
fi

status=0
for name in "${names[@]}"; do
  case $name in
  workloads) program=(tests/bench/workloads/compare build/release/rpgrun) ;;
  small_fight)
    program=(tests/bench/workloads/compare build/release/rpgrun skirmish --entities 1000 --target 1)
    ;;
  sheets | sim_jobs) program=("tests/bench/$name.sh" build/release/rpgrun) ;;
  workbench)
    need_browser
    program=("$(command -v node)" tests/browser/bench_workbench.js build/release/rpgrun)
    ;;
  javascript)
    ./dev js pack
    program=(tests/bench/javascript.sh build/release/rpgrun build/js/player/play.js)
    ;;
  *) program=("build/release/tests/bench_$name") ;;
  esac
  [[ -x ${program[0]} ]] || fail "there is no benchmark called '$name'"
  printf '\n== %s\n' "$name"
  "${program[@]}" || status=1
done
exit "$status"
