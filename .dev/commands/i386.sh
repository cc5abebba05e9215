## i386 [CTEST_ARG...]  build for 32-bit x86, and run the C, script and command tests there
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need lua5.4 parallel:parallel ccache:ccache
cd "$root"
configure_i386
build i386
ctest --preset i386 --parallel "$cores" "$@"
