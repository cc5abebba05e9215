# Sourced in place of harness.sh by the tests that save a scene at many ticks.
source "$(dirname -- "${BASH_SOURCE[0]}")/harness.sh"

# goes_on_the_same SCENE TICKS EVERY [OPTION...]: saves the scene at tick 1 and then every so many ticks, and loads
# each save in a new process. The printed lines and the last checksum must be those of the unbroken run.
# RPG_SAVE_SPACING multiplies EVERY, for a build in which a process is slow to start.
goes_on_the_same() {
  local scene=("$1" "${@:4}") ticks=$2 every=$(($3 * ${RPG_SAVE_SPACING:-1}))
  local failures_before=$failures opening unbroken before after resumed tick

  # The script runs again before a load, and what it prints then is not counted twice.
  run 0 "${scene[@]}" --ticks 0
  mapfile -t opening <"$scratch/out"
  run 0 "${scene[@]}" --ticks "$ticks" --checksum
  unbroken=$(<"$scratch/out")$'\n'

  for ((tick = 1; tick < ticks && failures == failures_before; tick += every)); do
    run 0 "${scene[@]}" --ticks "$tick" --save save.json
    mapfile -t before <"$scratch/out"
    run 0 "${scene[@]}" --ticks $((ticks - tick)) --load save.json --checksum
    mapfile -t -s "${#opening[@]}" after <"$scratch/out"
    printf -v resumed '%s\n' "${before[@]}" "${after[@]}"
    [[ $resumed == "$unbroken" ]] ||
      fail "it differs after a save at tick $tick:"$'\n'"$(diff <(echo "$unbroken") <(echo "$resumed"))"
  done
}
