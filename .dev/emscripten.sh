# Puts Emscripten on the PATH, for the commands that build WebAssembly.

emscripten_version=4.0.9

# Debian's Emscripten is too old, so it comes from conda-forge unless the PATH has one of version 4 or later.
#
# conda-forge pairs it with a Binaryen that is too old for it, so a link must not run wasm-opt: compile at any
# level, and link with -O1 -Wno-version-check.
need_emscripten() {
  # shellcheck disable=SC2154 # common.sh sets root
  local prefix=$root/build/tools/emscripten
  if have emcc && [[ $(emcc -dumpversion) != [1-3].* ]]; then return; fi
  if [[ ! -x $prefix/bin/emcc ]]; then
    have micromamba || fail "please install Emscripten 4, or micromamba to fetch it"
    say "installing Emscripten $emscripten_version in build/tools"
    quietly micromamba create -y -p "$prefix" -c conda-forge "emscripten=$emscripten_version" ||
      fail "cannot install Emscripten"
  fi
  # Not its bin/, whose clang, ld and node would hide the system's.
  export PATH=$prefix/lib/emscripten-$emscripten_version:$PATH EMSDK_PYTHON=$prefix/bin/python3
}
