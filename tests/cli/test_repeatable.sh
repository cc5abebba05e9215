# Every example passes the sync test, and gives the same output and checksum in 20 processes.
examples=("$PWD"/examples/*.lua "$PWD"/examples/cookbook/*.lua)
source "$(dirname "$0")/harness.sh"

for example in "${examples[@]}"; do
  [[ ${example##*/} != test_* ]] || continue
  run 0 "$example" --checksum
  expected=$(output)
  [[ $expected =~ [0-9a-f]{16}$ ]] || fail "the last line should be a checksum"
  run 0 "$example" --checksum --sync-test
  prints "$expected"
  for _ in {3..20}; do
    run 0 "$example" --checksum
    prints "$expected"
  done
done
