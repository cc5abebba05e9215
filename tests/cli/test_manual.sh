#!/usr/bin/env bash
# Runs the samples of the README and the manual, and follows their links. Each page has a folder, in
# which its blocks run in order. docs/contributing.md says what each kind of block must do.
project=$PWD
source "$(dirname "$0")/harness.sh"
pages=("$project"/README.md "$project"/docs/*.md "$project"/docs/*/*.md)

# ---- What the shell samples find on the PATH ----

export program PATH=$scratch/bin:$PATH PARALLEL_HOME=$scratch/parallel
mkdir "$scratch/bin"
cat >"$scratch/bin/rpgrun" <<'END'
#!/usr/bin/env bash
[[ $1 == edit ]] || exec "$program" "$@"
# The workbench serves until it is stopped, so it passes once it has given its address.
exec 3< <(exec "$program" "$@" --no-open 2>&1)
server=$!
grep -q -m 1 -e http://127.0.0.1 -e CivetWeb <&3 || exit 1
kill "$server" || true
END
chmod +x "$scratch/bin/rpgrun"

# ---- Samples ----

run_lua() {
  local name
  name=$(sed -n '1s/^-- \([a-z_/]*\.lua\)$/\1/p' "$1")
  mkdir -p "$(dirname "${name:-.}")"
  [[ -z $name ]] || cp "$1" "$name"
  if grep -q 'require "luaunit"' "$1"; then
    run 0 test "$1"
  elif [[ $page == */attached.md ]]; then
    run 0 -e 'function warn() end' "$1" # written for a Lua that has it
  else
    run 0 "$1" --seconds 60
  fi
}

# The samples that build the project take long, and belong to the test of its packaging.
is_run_elsewhere() {
  grep -qE "sample .*/${page##*/}\"? $1" "$project/tests/package/test_package.sh" ||
    fail "no test runs this block"
}

run_shell() {
  if grep -qE '^(cc|cmake|luarocks) ' "$1"; then
    is_run_elsewhere sh
  elif grep -q '^parallel ' "$1" && ! parallel --version 2>/dev/null | grep -q GNU; then
    echo "skipped: GNU parallel is not installed"
  else
    # The program is built already, and this is one of the tests. A line with a placeholder in
    # capitals is a synopsis. A simulation gets a hundredth of its seeds.
    sed -E -e 's/^\.\/dev run /rpgrun /' -e '/^(\.\/dev|export PATH=)/d' -e '/^rpgrun.* \[?[A-Z]{3,}/d' \
      -e '/ sim /s/([0-9])00/\1/g' "$1" >"$scratch/commands"
    "$BASH" -e "$scratch/commands" </dev/null >"$scratch/out" 2>"$scratch/err" || fail "a command failed"
  fi
}

was_printed() {
  local line
  while IFS= read -r line; do
    [[ $line =~ ^\ *\.\.\.$ ]] || output | grep -qxF -- "$line" || fail "it did not print: $line"
  done <"$1"
}

samples=0
for page in "${pages[@]}"; do
  # These need their bindings' toolchains, and are run by those bindings' tests.
  [[ $page != */csharp.md && $page != */javascript.md ]] || continue
  cd "$(mktemp -d "$scratch/work/XXXX")" || exit 1
  # What pages speak of as the reader's own: the clone's examples, and a scenario with a changed copy.
  write patched/fight.lua 'rpg.stop(rpg.chance(0.6) and "won" or "lost")'
  write game/fight.lua 'rpg.stop(rpg.chance(0.5) and "won" or "lost")'
  cp -R "$project/examples" game
  cd game || exit 1
  awk '
    /^```/ && file { close(file); file = ""; next }
    /^```/ { kind = substr($0, 4); sub(/ /, "-", kind); file = sprintf("%04d.%s.sample", NR, kind); next }
    file { print > file }' "$page"
  for sample in "$PWD"/*.sample; do
    [[ -e $sample ]] || continue
    samples=$((samples + 1))
    IFS=. read -r line kind _ <<<"${sample##*/}"
    latest="($page:$((10#$line)))"
    case $kind in
      lua) run_lua "$sample" ;;
      sh) run_shell "$sample" ;;
      csv) if grep -q '^key,' "$sample"; then cp "$sample" strings.csv; else cp "$sample" affixes.csv; fi ;;
      text-output) was_printed "$sample" ;;
      cmake) is_run_elsewhere cmake ;;
      c | text) ;; # tests/embedding/manual.c calls the C
      *) fail "nothing runs a block of the kind '$kind'" ;;
    esac
  done
done
((samples >= 60)) || fail "only $samples samples were found"

# ---- Links ----

: >"$scratch/out"
: >"$scratch/err"

anchors_of() { sed -n 's/^##* //p' "$1" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\n-'; }

for page in "${pages[@]}"; do
  latest="(links of $page)"
  while IFS='#' read -r path anchor; do
    target=$(dirname "$page")/${path:-${page##*/}}
    if [[ ! -e $target ]]; then
      fail "there is no $path"
    elif [[ -n $anchor ]] && ! anchors_of "$target" | grep -qxF -- "$anchor"; then
      fail "there is no heading $path#$anchor"
    fi
  done < <(grep -o ']([^):]*)' "$page" | sed 's/^](//; s/)$//')

  path=${page#"$project"/}
  [[ $path == README.md ]] || grep -qF "]($path)" "$project/README.md" || fail "the README does not list it"
done
