#!/usr/bin/env bash
# The command line itself.
source "$(dirname "$0")/harness.sh"

run 0 --version
[[ $(output) =~ ^rpgrun\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail "no version"
run 0 --help; shows "Usage: rpgrun" "--ticks N" "Example:" "  test "; is_quiet
run 0 test -h; shows "Usage: rpgrun test" "--path DIR" "Example:"

write args.lua 'print(arg[0], #arg, ...)'
run 0 args.lua a --seed=3 -5 -- --ticks; prints $'args.lua\t3\ta\t-5\t--ticks'
run 0 - x <args.lua; prints $'-\t1\tx'
run 0 <<<'print "piped"'; prints piped
run 0 -e 'x = 1' '-eprint(x)' args.lua; prints 1 $'args.lua\t0'
write test 'print "a file named test"'
run 0 -- test; prints "a file named test"
rm test

run 2 args.lua --tiks 3; complains "unknown option '--tiks'" "did you mean '--ticks'?"; prints
run 2 args.lua -seed 3; complains "did you mean '--seed'?"
run 2 args.lua -x; complains "unknown option '-x'" "--help"
run 2 args.lua --ticks; complains "'--ticks' needs a value"
run 2 --help=me; complains "takes no value"
run 2 args.lua --ticks 1 --seconds 1; complains "not both"
run 2 test --ticks 1; complains "'--ticks' does not apply to test"
for wrong in --ticks=-1 --ticks=1.5 --ticks= --ticks=99999999999999999999 --seconds=-1 --seconds=x \
  --seed=1x --tick-rate=0 --tick-rate=1e9 --budget=lots --memory=0 --memory=5000 --path=absent; do
  run 2 args.lua "$wrong"; complains "'${wrong%%=*}' needs" "not '${wrong#*=}'"
done

run 2 tset; complains "did you mean 'test'?"
run 2 absent.lua; complains "cannot open 'absent.lua'"
run 2 agrs.lua; complains "did you mean 'args.lua'?"
run 2 args; complains "did you mean 'args.lua'?"
run 2 .; complains "is a folder"
