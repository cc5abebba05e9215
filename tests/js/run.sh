#!/usr/bin/env bash
# run.sh RPGRUN OUTPUT: tests what `./dev js pack` has left in OUTPUT, from the project's root.
# The package is installed from its tarball, outside the project, beside copies of all that the tests read.
set -euo pipefail
rpgrun=$(realpath "$1")
output=$(realpath "$2")
project=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp --parents -R docs/javascript.md examples/arena{,.lua} \
  tests/{golden,bench/workloads,runtime/nesting.lua,surface/kept} "$scratch"
cp tests/js/*.{js,json,lua,ts} "$rpgrun" "$output"/*.tgz "$scratch"
cd "$scratch"
export npm_config_offline=true npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false
npm install --silent ./*.tgz

status=0
"$project/tests/browser/node_modules/.bin/tsc" --noEmit --strict --module nodenext --lib es2022 consumer.ts || status=1
node --test --test-reporter spec test_*.js || status=1
node --test-reporter spec "$project/tests/js/browser/test_page.js" "$rpgrun" "$output/page" || status=1
exit "$status"
