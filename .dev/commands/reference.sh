## reference [STEPS]    compare stats and conditions with a naive model, for a million steps
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

steps=${1:-1000000}
[[ $steps =~ ^[1-9][0-9]{3,}$ ]] || fail "STEPS must be a whole number, 1000 or more"

need "${test_packages[@]}"
configure release
build release test_engine_reference
RPG_REFERENCE_STEPS=$steps "$root/build/release/tests/test_engine_reference"
