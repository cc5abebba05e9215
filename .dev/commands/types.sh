## types                write scripts/types/options.lua from the tables of options and operations
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need "${test_packages[@]}"
configure debug
build debug write_option_types
"$root/build/debug/tests/surface/write_option_types" >"$root/scripts/types/options.lua"
