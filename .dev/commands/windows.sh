## windows [OPTION...]  build for Windows with MinGW, and run the tests under Wine; it downloads
##                      the pinned dependencies, and options go to CMake
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

need cmake:cmake ninja-build:ninja lua-unit gcc-mingw-w64-x86-64-win32:x86_64-w64-mingw32-gcc \
  wine:wine wine64
cd "$root"
configure windows "$@"
build windows

export WINEPREFIX=$root/build/windows/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=' # or it offers to install .NET and a browser
mkdir -p "$WINEPREFIX"
# Started here, since ctest would wait for whatever a test leaves running.
wineserver --persistent
trap 'wineserver --kill' EXIT
wine wineboot >/dev/null 2>&1 || fail "Wine does not start"
ctest --preset windows --parallel "$cores"
