## lint [PATH...]       check C, Lua, JavaScript and shell files: all of them, or those given
source "$(dirname -- "${BASH_SOURCE[0]}")/../common.sh"

tidy() {
  configure debug -B build/lint
  printf '%s\0' "$@" | sed -z '\|^bindings/js/|d' | xargs -0 -r -n 1 -P "$cores" "$BASH" .dev/tidy.sh build/lint
}

# Only Emscripten builds these files, so CMake has no command for them here.
tidy_webassembly() { quietly clang-tidy --quiet "$@" -- -std=c11 -Iengine/include -Ibindings/runtime/include; }

# Debian has no lua-language-server, so it comes from conda-forge where micromamba is at hand.
find_language_server() {
  local prefix=$root/build/tools/lua-language-server
  PATH=$PATH:$prefix/libexec/lua-language-server/bin
  if ! have lua-language-server && have micromamba; then
    say "installing lua-language-server in build/tools"
    quietly micromamba create -y -p "$prefix" -c conda-forge lua-language-server=3.17
  fi
  have lua-language-server
}

without_progress_bar() { tr '\r' '\n' | sed $'s/\e\\[[0-9;]*m//g' | sed -E '/^(Initializing|[>=]| *$)/d'; }

# Types cross files, so this checks the whole workspace that .luarc.json describes.
check_lua_types() {
  if find_language_server; then
    quietly lua-language-server --check=. --checklevel=Warning --configpath="$root/.luarc.json" \
      --logpath=build/lint/luals/log --metapath=build/lint/luals/meta 2>&1 |
      without_progress_bar
  else
    say "Lua types were NOT checked: install lua-language-server, or micromamba to fetch it"
    [[ -z ${CI-} ]]
  fi
}

# Types cross files, so this checks the whole page.
check_page_types() { node_tool tsc --project tests/browser; }
check_package_types() { node_tool tsc --project examples/web; } # with bindings/js, which it imports

failed=()
# check NAME REGEX COMMAND...: a failure does not hide the findings of the checks after it.
check() {
  if (on_files "${@:2}"); then return; fi
  failed+=("$1")
}

need "${test_packages[@]}" clang-format:clang-format clang-tidy:clang-tidy jq:jq lua-check:luacheck \
  shellcheck:shellcheck
select_files "$@"

check clang-format '\.[ch]$' clang-format --dry-run --Werror
check layers '^(engine|bindings)/.*\.[ch]$' "$BASH" .dev/layers.sh
check luacheck '\.(lua|rockspec|luacheckrc)$' luacheck --quiet --codes --formatter plain
check shellcheck '\.sh$|^dev$|^\.ci/run$' shellcheck --format gcc
check lua-language-server '^(bindings|examples|scripts)/.*\.lua$' check_lua_types
check prettier '\.js$' format_javascript --check
check eslint '\.js$' node_tool eslint --config tests/browser/eslint.config.js --max-warnings 0
check tsc '^bindings/rpgrun/page/.*\.js$' check_page_types
check tsc '^(bindings/js/src|examples/web)/.*\.js$' check_package_types
check clang-tidy '\.c$' tidy
check clang-tidy '^bindings/js/.*\.c$' tidy_webassembly

[[ ${#failed[@]} -eq 0 ]] || fail "lint failed: ${failed[*]}"
say "lint found nothing"
