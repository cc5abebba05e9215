# workbench_names.sh NM LIBRARY PROGRAM: the workbench's library takes no name that a game could
# have, and a program that does not link it has none of it.
set -euo pipefail
names=$("$1" --extern-only --defined-only --portability "$2" | awk 'NF > 1 { print $1 }')
grep -qx rpg_workbench_open <<<"$names"
if grep -vE '^(rpg_|_)' <<<"$names"; then exit 1; fi
names=$("$1" --portability "$3")
grep -q '^rpg_runtime_create ' <<<"$names"
if grep -E '^(rpg_workbench|mg_)' <<<"$names"; then exit 1; fi
