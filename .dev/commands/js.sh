## js [WHAT]            pack the npm package and the page of examples/web into build/js/, and test both.
##                      WHAT may be pack, which stops there, or page, which then serves the page
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"
cd "$root"
output=build/js

# Makes $output/rpgrun-VERSION.tgz. It is built from a copy of the checkout, which is gone before
# anything uses the package. The copy keeps the files' times, so only what has changed is built again.
pack() {
  local checkout=$output/checkout
  need cmake:cmake ninja-build:ninja
  need_node_modules
  need_emscripten
  need_sources
  rm -rf "$output"/{checkout,package,*.tgz}
  mkdir -p "$checkout"
  cp -pR CMakeLists.txt bindings cmake engine scripts "$checkout"
  quietly emcmake cmake -S "$checkout/bindings/js" -B "$output/wasm" -G Ninja -DCMAKE_BUILD_TYPE=MinSizeRel \
    "${source_options[@]}" || fail "CMake cannot set up the WebAssembly build"
  build js/wasm rpg_wasm

  quietly cmake --install "$output/wasm" --prefix "$root/$output/package"
  node_tool tsc --project "$checkout/bindings/js" --outDir "$output/package/types"
  (cd "$output" && quietly npm pack ./package)
  rm -rf "$checkout" "$output/package"
}

# From the tarball, makes the site $output/page/, and $output/player/play.js, which runs a script as rpgrun does.
unpack() {
  rm -rf "$output"/{page,player}
  mkdir -p "$output"/{page/{rpgrun,scripts},player/node_modules}
  cp examples/web/*.{html,css,js} "$output/page"
  cp -R examples/arena examples/arena.lua "$output/page/scripts"
  tar -xzf "$output"/*.tgz -C "$output/page/rpgrun" --strip-components 1
  cp -R "$output/page/rpgrun" "$output/player/node_modules"
  cp tests/js/{play.js,package.json} "$output/player"
  say "packed $(echo "$output"/*.tgz) and $output/page/"
}

[[ $# -eq 0 || $* == pack || $* == page ]] || fail "js takes pack, page or nothing, not '$*'"
pack
unpack
case ${1-} in
page)
  need python3:python3
  exec python3 -m http.server --bind 127.0.0.1 --directory "$output/page" 8000
  ;;
'')
  need_browser
  build_rpgrun
  "$BASH" tests/js/run.sh build/release/rpgrun "$output"
  ;;
esac
