# Installs what a command lacks on Debian and Ubuntu, and names it elsewhere.

build_packages=(gcc:cc libc6-dev cmake:cmake ninja-build:ninja
  liblua5.4-dev libjansson-dev libxxhash-dev lua-unit libedit-dev)
workbench_packages=(libcivetweb-dev node-mithril)
# shellcheck disable=SC2034 # the commands read it
test_packages=("${build_packages[@]}" "${workbench_packages[@]}" libcmocka-dev locales parallel:parallel lua5.4
  libsdl2-dev libsdl2-gfx-dev luajit libsqlite3-dev sqlite3:sqlite3 # the examples
  ccache:ccache dpkg-dev file:file g++:c++ git:git luarocks:luarocks pkg-config:pkg-config) # packaging

needed_packages=''

is_debian() { have apt-get && have dpkg-query; }

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status} ' "$1" 2>/dev/null) == installed* ]]; }

install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
  if [[ $EUID -eq 0 ]]; then
    say "installing $*"
  else
    have sudo || fail "as root, run: apt-get install $*"
    say "installing $* (with sudo)"
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source should not stop packages that come from the others.
  quietly "${apt[@]}" update </dev/null || true
  quietly "${apt[@]}" install -y --no-install-recommends "$@" </dev/null ||
    fail "cannot install $*"
}

# need PACKAGE[:PROGRAM]...: a package is named as Debian names it. It is not needed if its
# program is on the PATH already.
need() {
  local entry missing=()
  for entry in "$@"; do
    needed_packages+=" ${entry%%:*}"
    if [[ $entry == *:* ]]; then
      have "${entry#*:}" || missing+=("${entry%%:*}")
    elif is_debian && ! is_installed "$entry"; then
      missing+=("$entry")
    fi
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  is_debian || fail "please install ${missing[*]}.$(package_hint)"
  install_packages "${missing[@]}"
}

# Outside Debian only CMake can tell whether a library is there, so a failure lists them all.
package_hint() {
  is_debian || printf "\nThis command needs, by Debian's names:%s" "$needed_packages"
}
