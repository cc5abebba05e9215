# Takes the project in each way that a game can, from a copy of its files in a scratch folder.
# Every build has its sources at one path and the same flags, so that ccache compiles each once.
set -euo pipefail
tests=$(cd "$(dirname "$0")" && pwd)
docs=$tests/../../docs
source "$(dirname "$0")/../cli/samples.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

source=$scratch/rpg
export CFLAGS=-O0 CMAKE_GENERATOR=Ninja CMAKE_C_COMPILER_LAUNCHER=ccache
export CCACHE_DIR=$scratch/ccache CCACHE_NOCOMPRESS=1
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1

step() { echo "${SECONDS}s: $*"; }

fail() {
  echo "FAILED: $*"
  [[ ! -f $scratch/log ]] || tail -n 40 "$scratch/log"
  exit 1
}

run() { "$@" >"$scratch/log" 2>&1 || fail "$*"; }
refused() { ! "$@" >"$scratch/log" 2>&1 || fail "this should have failed: $*"; }
# CMake wraps its messages.
said() { [[ $(tr -s ' \n' ' ' <"$scratch/log") == *"$1"* ]] || fail "the output lacks: $1"; }

# configure SOURCE BUILD [OPTION...]
configure() { cmake -S "$1" -B "$2" -DCMAKE_BUILD_TYPE=None "${@:3}"; }

# as_reader COMMANDS: runs a block of the manual, with a home folder of its own.
as_reader() { HOME=$scratch/home CMAKE_BUILD_TYPE=None run "$BASH" -ec "${1:?}"; }

# Fills in the placeholders of the manual's CMake. The sources stay at their one path.
filled_in() {
  sed -e "s|path/to/rpg|\"$source\" rpg|" -e "s|<url>|\"file://$scratch/rpg.git\"|" \
    -e "s|<commit>|main SOURCE_DIR \"$source\"|"
}

# way_in WORD: of the manual's ways to take in the project, the one with that word.
way_in() { sample "$docs/building.md" cmake FetchContent | awk -v RS= "/$1/" | filled_in; }

build_and_test() {
  run configure "$@"
  run cmake --build "$2"
  run ctest --test-dir "$2" --no-tests=error --output-on-failure
}

runs_the_arena() {
  run "$1/bin/rpgrun" "$1/share/doc/rpg/examples/arena.lua"
  said " win after "
}

loads_the_module() {
  run env LUA_PATH='' LUA_CPATH="$1/lib/lua/5.4/?.so" lua5.4 \
    -e 'require "rpg.loot"; print(require("rpg").spawn("hero").name)'
  said hero
}

serves_a_game() {
  runs_the_arena "$1"
  loads_the_module "$1"
  for name in lua jansson xxhash luaunit; do
    run grep -iE 'Permission is hereby granted|Redistribution and use' "$1/share/doc/rpg/notices/$name.txt"
  done
  build_and_test "$1/share/doc/rpg/examples/embed" "$1-embed" -DCMAKE_PREFIX_PATH="$1"
  grep -q "^rpg_DIR:PATH=$1/" "$1-embed/CMakeCache.txt" || fail "another copy of rpg was found"
}

mkdir "$source"
tar -C "$tests/../.." --exclude={.git,./build,./build.luarocks,node_modules} -c . |
  tar -C "$source" -x
run git -C "$source" init --initial-branch main
run git -C "$source" add .
run git -C "$source" -c user.name=test -c user.email=test@example.invalid commit -m test
run git clone --bare "$source" rpg.git

step "install and pack"
build=$source/build
(cd "$source" && as_reader "$(sample "$docs/building.md" sh 'cmake --install')")
! grep -qi '^RPG_CMOCKA' "$build/CMakeCache.txt" || fail "cmocka was looked for"
run cpack --config "$build/CPackConfig.cmake" -B packages

step "the manual's first program"
mkdir first
sample "$docs/embedding.md" lua >first/rules.lua
sample "$docs/embedding.md" c >first/main.c
sample "$docs/embedding.md" cmake >first/CMakeLists.txt
for tool in cmake pkg-config; do
  (cd first && as_reader "$(sample "$docs/embedding.md" sh "$tool")")
  said "4 s: hp 25, attack 10"
done

step "luarocks make"
(cd "$source" && as_reader "$(sample "$docs/attached.md" sh) --tree '$scratch/rocks' CFLAGS=$CFLAGS")

step "add_subdirectory, with the host's Lua and no luaunit"
sample "$docs/building.md" cmake RPG_LUA_TARGET | filled_in >own_lua.cmake
build_and_test "$tests/parent" subdirectory -DWAY_IN="$scratch/own_lua.cmake" -DSOURCE="$source" \
  -DRPG_BUILD_PROGRAM=ON -DRPG_LUAUNIT_DIR="$scratch/nowhere"
! grep -q '^RPG_LUA_LIBRARY' subdirectory/CMakeCache.txt || fail "the host's Lua was passed over"
refused subdirectory/rpg/rpgrun test
said "without luaunit"

step "a missing notice"
run configure "$source" "$build" -DRPG_JANSSON_NOTICE="$scratch/nowhere"
run cmake --build "$build"
refused cpack --config "$build/CPackConfig.cmake" -G TGZ -B incomplete
said "Set RPG_JANSSON_NOTICE"

step "a missing dependency"
missing=(configure "$source" "$build" -DRPG_XXHASH_INCLUDE_DIR="$scratch/nowhere")
mkdir xxhash
cp "$(sed -n 's/^RPG_XXHASH_INCLUDE_DIR:PATH=//p' "$build/CMakeCache.txt")/xxhash.h" xxhash
refused "${missing[@]}"
said "install libxxhash-dev"
said "-DRPG_FETCH=MISSING"
run "${missing[@]}" -DRPG_FETCH=MISSING -DFETCHCONTENT_SOURCE_DIR_RPG_XXHASH="$scratch/xxhash"
grep -q -- "-isystem $scratch/xxhash" "$build/build.ninja" || fail "the fetched copy is not used"

step "a Lua that does not work"
mkdir bad-lua
lua_headers=$(sed -n 's/^RPG_LUA_INCLUDE_DIR:PATH=//p' "$build/CMakeCache.txt")
for edit in '/define LUA_VERSION_RELEASE_NUM/s/+ [0-9]*/+ '{3,5,7}/ '/define LUA_32BITS/s/0/1/'; do
  for header in lua.h luaconf.h; do sed "$edit" "$lua_headers/$header" >bad-lua/$header; done
  refused configure "$source" "$build" -DRPG_FETCH=OFF -DRPG_LUA_INCLUDE_DIR="$scratch/bad-lua"
  said "is not of Lua 5.4.4, 5.4.6, 5.4.8"
done

rm -rf "$source" subdirectory
mv home/.local installed
prefix=$scratch/installed

step "the installed tree, moved, with the checkout gone"
serves_a_game "$prefix"
loads_the_module "$scratch/rocks"

run grep -roP --include='*.md' '\]\(\K[^):#]+(?=[)#])' "$prefix/share/doc/rpg"
while IFS=: read -r page link; do
  [[ -e ${page%/*}/$link ]] || fail "$page links to $link, which is not installed"
done <log

way_in find_package >installed.cmake
build_and_test "$tests/parent" found -DWAY_IN="$scratch/installed.cmake" \
  -DSOURCE="$prefix/share/doc/rpg" -DCMAKE_PREFIX_PATH="$prefix"

step "find_package's components, where there is no Lua"
example=$prefix/share/doc/rpg/examples/embed
no_lua=(-DCMAKE_PREFIX_PATH="$prefix" -DRPG_LUA_INCLUDE_DIR="$scratch/nowhere")
build_and_test "$tests/components" components -DEXAMPLE="$example" "${no_lua[@]}"
refused configure "$example" without-lua "${no_lua[@]}"
said "needs Lua 5.4"

step "pkg-config"
libraries=$(dirname "$(find "$prefix" -name librpg.so)")
for name in rpg rpg-static; do
  read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs "$name")
  run cc "$example/main.c" "${flags[@]}" -o "with-$name"
done
run env LD_LIBRARY_PATH="$libraries" ./with-rpg "$example/rules.lua"
said "attack 30"
run ./with-rpg-static "$example/rules.lua"
said "attack 30"

step "the workbench in a game"
build_and_test "$tests/workbench" with-workbench -DCMAKE_PREFIX_PATH="$prefix"
read -ra flags < <(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs rpg-workbench)
run cc "$tests/workbench/main.c" "${flags[@]}" -o with-rpg-workbench

step "exports: the functions of the headers, as a DLL would list them, and no others"
headers=("$prefix"/include/rpg/*.h)
run cmake -DHEADERS="$(IFS=';' && echo "${headers[*]}")" -DOUTPUT=rpg.def \
  -P "$tests/../../cmake/WriteExports.cmake"
run diff <(grep -o 'rpg_.*' rpg.def | sort) \
  <(nm --dynamic --defined-only --format=just-symbols "$libraries/librpg.so" | sort)
run nm --dynamic --undefined-only "$libraries/librpg.so"
! grep -q ' lua' log || fail "the shared library would call its host's Lua"

step "each header alone, as C11 and as C++11, and linked from C++"
strict=(-I "$prefix/include" -Wall -Wextra -Wpedantic -Werror)
run cc -std=c11 "${strict[@]}" -fsyntax-only -x c "${headers[@]}"
run c++ -std=c++11 "${strict[@]}" -fsyntax-only -x c++ "${headers[@]}"
{
  printf '#include "%s"\n' "${headers[@]}"
  echo 'int main() {'
  sed -n 's/^  rpg_.*/{ auto volatile function = &; (void)function; }/p' rpg.def
  echo '}'
} >everything.cpp
run c++ "${strict[@]}" everything.cpp "$libraries/librpg.so" -o everything

step "the archive"
mkdir unpacked
tar -C unpacked --strip-components 1 -xf packages/rpg-*.tar.gz
runs_the_arena "$scratch/unpacked"

if [[ -f /etc/debian_version ]]; then
  step "the .deb"
  run dpkg --extract packages/rpg_*.deb deb
  serves_a_game "$scratch/deb/usr"
  run dpkg --field packages/rpg_*.deb Depends
  for package in libc6 libjansson-dev liblua5.4-dev; do
    said "$package"
  done
  # Each must be a package that this system has, in a version that will do.
  mkdir debian
  printf 'Source: none\nBuild-Depends: %s\n' "$(<log)" >debian/control
  run dpkg-checkbuilddeps -I
fi

step "FetchContent"
way_in FetchContent >from_git.cmake
build_and_test "$tests/parent" fetched -DWAY_IN="$scratch/from_git.cmake" -DSOURCE="$source"
run cmake --install fetched --prefix "$scratch/game"
[[ ! -e game && ! -e fetched/_deps/rpg-build/rpgrun ]] || fail "rpg added more than its libraries"
step "done"
