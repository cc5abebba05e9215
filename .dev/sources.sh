# The dependencies' sources, for the builds that cannot use the system's libraries.

# unpack_source_packages FOLDER PACKAGE...: each goes to FOLDER/PACKAGE, with the system's patches.
# apt keeps its state in the folder, so the system's list of repositories stays as it is.
unpack_source_packages() {
  local work=$1.partial list package
  local apt=(apt-get -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$work/apt/sources"
    -o Dir::State::Lists="$work/apt/lists" -o Dir::Cache="$work/apt/cache" -o APT::Sandbox::User="$(id -un)")
  rm -rf "$work"
  mkdir -p "$work"/apt/{sources,lists/partial,cache}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -f $list ]] || continue
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$work/apt/sources/${list##*/}"
  done
  # One unreachable repository should not stop packages that come from the others.
  "${apt[@]}" update </dev/null >/dev/null 2>&1 || true
  for package in "${@:2}"; do
    (cd "$work/apt" && quietly "${apt[@]}" source --download-only "$package" &&
      quietly dpkg-source --no-copy --extract "$package"_*.dsc "../$package") || fail "cannot get the source of $package"
  done
  rm -rf "$work/apt"
  mv "$work" "$1"
}

# Sets `source_options` to the options with which CMake builds every dependency from source: Debian's
# source packages, which are unpacked in build/sources, and on other systems the pinned releases.
need_sources() {
  # shellcheck disable=SC2154 # common.sh sets root
  local folder=$root/build/sources
  source_options=(-DRPG_FETCH=ALL)
  is_debian || return 0
  if [[ ! -d $folder ]]; then
    need dpkg-dev
    say "unpacking the dependencies' sources in build/sources"
    unpack_source_packages "$folder" lua5.4 jansson xxhash cmocka lua-unit
    # Debian's luaconf.h includes this, for the folder of C modules. Its packaging writes it.
    echo '#define DEB_HOST_MULTIARCH ""' >"$folder/lua5.4/src/lua5.4-deb-multiarch.h"
  fi
  source_options+=(-DFETCHCONTENT_SOURCE_DIR_RPG_{LUA="$folder/lua5.4",JANSSON="$folder/jansson"}
    -DFETCHCONTENT_SOURCE_DIR_RPG_{XXHASH="$folder/xxhash",CMOCKA="$folder/cmocka",LUAUNIT="$folder/lua-unit"})
}

# Sets up build/i386, with every dependency from source.
configure_i386() {
  need cmake:cmake ninja-build:ninja gcc-i686-linux-gnu:i686-linux-gnu-gcc libc6-dev-i386-cross libc6-i386
  need_sources
  configure i386 "${source_options[@]}"
}
