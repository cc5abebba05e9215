## coverage [...]       run the tests, and report the lines of engine/ and bindings/ that none
##                      reaches; arguments go to ctest: ./dev coverage -R engine
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need "${test_packages[@]}" gcovr:gcovr jq:jq
need_browser
cd "$root"
configure coverage
build coverage

# Counts add up from run to run.
find build/coverage -name '*.gcda' -delete
status=0
ctest --preset coverage --parallel "$cores" "$@" || status=$?

report=build/coverage/report
mkdir -p "$report"
quietly gcovr build/coverage/{engine,bindings} -j "$cores" --filter engine/ --filter bindings/ \
  --txt "$report/lines.txt" --html-details "$report/index.html" --json-summary "$report/summary.json"
jq -r '.files | group_by(.filename | sub("/(src|include)/.*"; ""))[]
  | [(.[0].filename | sub("/(src|include)/.*"; "")), (map(.line_covered) | add), (map(.line_total) | add)]
  | "\(.[0]): \(.[1]) of \(.[2]) lines, \(1000 * .[1] / .[2] | floor / 10)%"' "$report/summary.json"
say "the lines are in $report/lines.txt and $report/index.html"
exit "$status"
