## golden [WHAT]        check the golden checksums under gcc and clang at -O0 and -O2, on i386 and on
##                      wasm32. WHAT may be native, i386, wasm32, aarch64 (under qemu), or update to renew them
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
cd "$root"

# build_variant NAME CMAKE_OPTION...: builds build/golden-NAME/rpgrun.
build_variant() {
  quietly cmake -S . -B "build/golden-$1" -G Ninja -DCMAKE_BUILD_TYPE=None -DBUILD_TESTING=OFF \
    "${@:2}" || fail "CMake cannot set up the $1 build.$(package_hint)"
  build "golden-$1" rpgrun
}

# check NAME COMMAND...
check() {
  "$BASH" tests/golden/check.sh "${@:2}" || fail "$1 does not give the golden checksums"
  quietly "${@:2}" test tests/samples || fail "$1 does not play the sample recording"
  say "$1 agrees"
}

# check_foreign NAME COMMAND...: it must also trade saves and recordings with this machine's build.
check_foreign() {
  build_variant gcc-O2 -DCMAKE_C_COMPILER=gcc -DCMAKE_C_FLAGS=-O2
  "$BASH" tests/golden/exchange.sh build/golden-gcc-O2/rpgrun "${*:2}" ||
    fail "saves or recordings do not pass between $1 and this machine"
  check "$@"
}

# Unpacks Debian's arm64 libraries into a folder, so that the system need not know of arm64.
unpack_arm64_libraries() {
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o Dir::State::Lists="$1/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$1/cache"
    -o APT::Sandbox::User="$(id -un)")
  mkdir -p "$1/lists/partial" "$1/cache"
  quietly "${apt[@]}" update
  (cd "$1" && quietly "${apt[@]}" download liblua5.4-dev libjansson-dev libxxhash-dev)
  for package in "$1"/*.deb; do dpkg-deb -x "$package" "$1"; done
}

check_native() {
  need clang:clang
  for compiler in gcc clang; do
    for level in -O0 -O2; do
      build_variant "$compiler$level" -DCMAKE_C_COMPILER="$compiler" -DCMAKE_C_FLAGS="$level"
      check "$compiler$level" "build/golden-$compiler$level/rpgrun"
    done
  done
}

check_i386() {
  configure_i386
  build i386 rpgrun
  check_foreign i386 build/i386/rpgrun
}

check_wasm32() {
  need nodejs:node
  need_emscripten
  need_sources
  build_variant wasm32 "${source_options[@]}" -DBUILD_TESTING=ON \
    -DCMAKE_TOOLCHAIN_FILE="$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake" \
    -DRPG_BUILD_SHARED=OFF -DRPG_BUILD_MODULE=OFF -DRPG_INSTALL=OFF \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_EXE_LINKER_FLAGS=-Wno-version-check
  build golden-wasm32 test_engine_address_space
  quietly node build/golden-wasm32/tests/test_engine_address_space.js || fail "wasm32 takes too much memory"
  check_foreign wasm32 node build/golden-wasm32/rpgrun.js
}

check_aarch64() {
  need gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc libc6-dev-arm64-cross qemu-user:qemu-aarch64
  local arm64=$root/build/arm64
  local libraries=$arm64/usr/lib/aarch64-linux-gnu
  [[ -d $libraries ]] || unpack_arm64_libraries "$arm64"
  build_variant aarch64 -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_FIND_ROOT_PATH="$arm64" \
    -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY \
    -DCMAKE_C_FLAGS="-O2 -isystem $arm64/usr/include/aarch64-linux-gnu" \
    -DRPG_LUA_LIBRARY="$libraries/liblua5.4.a" -DRPG_JANSSON_LIBRARY="$libraries/libjansson.a"
  check_foreign aarch64 qemu-aarch64 -L /usr/aarch64-linux-gnu build/golden-aarch64/rpgrun
}

need "${build_packages[@]}"
case ${1-} in
'')
  check_native
  check_i386
  check_wasm32
  ;;
native | i386 | wasm32 | aarch64) "check_$1" ;;
update)
  build_rpgrun
  "$BASH" tests/golden/check.sh --update build/release/rpgrun
  ;;
*) fail "golden takes native, i386, wasm32, aarch64, update or nothing, not '$1'" ;;
esac
