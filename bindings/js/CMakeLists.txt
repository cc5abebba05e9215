# Builds rpg.wasm with Emscripten, and installs the npm package's folder but for its declarations.
cmake_minimum_required(VERSION 3.21)
project(rpg_js LANGUAGES C)
if(NOT EMSCRIPTEN)
  message(FATAL_ERROR "This builds WebAssembly: configure it with emcmake, or run ./dev npm.")
endif()

# Lua's errors are longjmps. Emscripten's default would leave WebAssembly for JavaScript at each
# call that a function with a setjmp makes.
add_compile_options(-sSUPPORT_LONGJMP=wasm)
add_compile_options(-fno-pic) # no shared library is made here
get_filename_component(root ../.. ABSOLUTE)
add_subdirectory("${root}" rpg EXCLUDE_FROM_ALL)

# The module is a download, so it is built for size (MinSizeRel), and what few ticks run more so.
# The further arguments are the beginnings of files' paths, which match in subfolders too.
function(rpg_shrink layer)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/${layer}/src/\\0*.c" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set_source_files_properties(${sources} DIRECTORY "${root}/${layer}" PROPERTIES COMPILE_OPTIONS -Oz)
endfunction()
rpg_shrink(engine reload/ save/ sim/items/ sim/text/ sim/what_if/ world/check sim/explain sim/expected
  formula/calls formula/emitter formula/lexer formula/parser formula/template
  sim/abilities/ability sim/effects/effect_type sim/effects/trigger_spec sim/stats/scope
  snapshot/diff snapshot/view core/older_defs core/reports sim/entities/defining)
rpg_shrink(bindings/lua content/ persist/ places/ reload/ api/definition api/items api/text
  api/option_writers api/what_if base/errors module)
rpg_shrink(bindings/runtime json/ replay/ save_files/ scripts/)
rpg_shrink(bindings/sandbox compiler/ vm/layout_check vm/guards vm/patches vm/threads)
target_compile_options(rpg_sheets PRIVATE -Oz)

# Lua refers to these functions, but scripts reach only the sandbox's own (library/elementary.h). The C
# library's would add their tables.
foreach(name pow exp log log2 log10 sin cos tan asin acos atan2)
  target_compile_definitions(rpg_fetched_lua PRIVATE ${name}=rpg_${name})
endforeach()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.js)
file(GLOB headers CONFIGURE_DEPENDS "${root}/engine/include/rpg/*.h"
  "${root}/bindings/runtime/include/rpg/*.h")
find_program(RPG_NODE node REQUIRED)
add_custom_command(OUTPUT api.c exports.txt
  COMMAND "${RPG_NODE}" "${PROJECT_SOURCE_DIR}/tools/describe_api.js" "${CMAKE_C_COMPILER}"
  DEPENDS tools/describe_api.js native/callbacks.h ${headers} ${scripts}
  VERBATIM)

add_executable(rpg_wasm native/callbacks.c native/platform.c api.c)
target_link_libraries(rpg_wasm PRIVATE rpg::runtime)
set_target_properties(rpg_wasm PROPERTIES OUTPUT_NAME rpg SUFFIX .wasm
  LINK_DEPENDS "${PROJECT_BINARY_DIR}/exports.txt")
target_link_options(rpg_wasm PRIVATE
  -O1 -Wno-version-check # without wasm-opt: see .dev/emscripten.sh
  -Wl,--strip-all,--compress-relocations
  -sSUPPORT_LONGJMP=wasm
  -sSTANDALONE_WASM --no-entry # src/wasm/instance.js takes the place of Emscripten's JavaScript
  -sEXPORTED_FUNCTIONS=@exports.txt
  -Wl,--import-undefined -sERROR_ON_UNDEFINED_SYMBOLS=0 # the imports of native/
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  -sSTACK_SIZE=2MB # what scripts need to nest as deep as they do in C
  -Wl,--stack-first) # so that an overflow would trap, and not overwrite data

get_directory_property(version DIRECTORY "${root}" DEFINITION PROJECT_VERSION)
configure_file(package.json package.json @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package.json" README.md DESTINATION .)
install(FILES $<TARGET_FILE:rpg_wasm> DESTINATION src)
install(DIRECTORY src DESTINATION .)

set(CMAKE_INSTALL_DOCDIR .)
include("${root}/cmake/Notices.cmake")
rpg_install_notice(emscripten FILES LICENSE IN "${EMSCRIPTEN_ROOT_PATH}")
rpg_install_notice(musl FILES COPYRIGHT IN "${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl")
rpg_install_notice(compiler-rt FILES LICENSE.TXT IN "${EMSCRIPTEN_ROOT_PATH}/system/lib/compiler-rt")
get_property(problems GLOBAL PROPERTY RPG_MISSING_NOTICES)
if(problems)
  message(FATAL_ERROR ${problems})
endif()
