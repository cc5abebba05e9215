# Tests are found by their file names, and run in the project's root folder.

rpg_find_dependency(cmocka PACKAGE libcmocka-dev HEADER cmocka.h LIBRARIES cmocka)
find_package(Threads REQUIRED)
find_program(RPG_BASH bash REQUIRED)

if(RPG_FAT_OBJECTS)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  add_link_options(-fno-lto)
endif()

if(EMSCRIPTEN)
  add_link_options(${RPG_NODE_OPTIONS})
endif()

function(rpg_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endfunction()

# Sets `result` to a path by which a shell script can run the target, under an emulator too.
function(rpg_path_for_scripts result target)
  set(path $<TARGET_FILE:${target}>)
  if(CMAKE_CROSSCOMPILING_EMULATOR)
    set(wrapper "$<TARGET_FILE_DIR:${target}>/emulated-$<TARGET_FILE_NAME:${target}>")
    file(GENERATE OUTPUT "${wrapper}"
      CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} '${path}' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(path "${wrapper}")
  endif()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

# Sets `result` to the NAME of each FOLDER/PREFIX_NAME.EXTENSION.
function(rpg_find_names result folder prefix extension)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/${prefix}_*.${extension}")
  list(TRANSFORM files REPLACE "^.*/${prefix}_(.*)\\.${extension}$" "\\1")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Makes FOLDER_support, which the programs FOLDER/PREFIX_*.c link to: the folder's other C files,
# the engine's private headers, and the libraries that follow.
function(rpg_add_support folder prefix)
  set(target ${folder}_support)
  file(GLOB helpers CONFIGURE_DEPENDS "${folder}/*.c")
  list(FILTER helpers EXCLUDE REGEX "/${prefix}_[^/]*$")
  if(helpers)
    add_library(${target} STATIC ${helpers})
    rpg_configure_target(${target})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope} "${PROJECT_SOURCE_DIR}/engine/src")
  target_link_libraries(${target} ${scope} ${ARGN} rpg_dependency::xxhash rpg_dependency::libc)
endfunction()

# Builds the sources that follow as the test FOLDER.NAME.
function(rpg_add_cmocka_test folder name)
  set(target test_${folder}_${name})
  add_executable(${target} ${ARGN})
  rpg_configure_target(${target})
  target_link_libraries(${target} PRIVATE ${folder}_support)
  rpg_add_test(${folder}.${name} ${target})
endfunction()

# ---- C: engine/ and runtime/ ----

set(runtime_libraries rpg::runtime rpg::lua rpg_dependency::lua rpg_dependency::jansson)
rpg_add_support(engine test rpg::engine rpg_dependency::cmocka Threads::Threads)
rpg_add_support(runtime test ${runtime_libraries} rpg_dependency::cmocka Threads::Threads)
foreach(folder engine runtime)
  rpg_find_names(names ${folder} test c)
  foreach(name IN LISTS names)
    rpg_add_cmocka_test(${folder} ${name} ${folder}/test_${name}.c)
  endforeach()
endforeach()

target_sources(test_runtime_chaos_saves PRIVATE engine/chaos.c engine/chaos_content.c)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  foreach(allocator malloc calloc realloc rpg_platform_reserve rpg_platform_reserve_at rpg_platform_commit)
    target_link_options(test_runtime_process_memory PRIVATE LINKER:--wrap=${allocator})
    target_link_options(test_runtime_host_memory PRIVATE LINKER:--wrap=${allocator})
  endforeach()
  target_link_options(test_runtime_other_lua PRIVATE LINKER:--wrap=lua_gc,--wrap=lua_version)
endif()
if(RPG_SANITIZE)
  target_compile_definitions(runtime_support INTERFACE RPG_TEST_IS_SANITIZED)
elseif(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(test_runtime_no_malloc PRIVATE
    LINKER:--wrap=fopen,--wrap=fopen64,--wrap=fread,--wrap=fwrite,--wrap=iconv_open)
endif()

# The arithmetic again, as a compiler without 128-bit integers builds it.
if(TARGET test_engine_number)
  set(base "${PROJECT_SOURCE_DIR}/engine/src/base")
  file(GLOB arithmetic CONFIGURE_DEPENDS "${base}/number*.c" "${base}/wide*.c")
  rpg_add_cmocka_test(engine number_portable engine/test_number.c ${arithmetic})
  target_compile_definitions(test_engine_number_portable PRIVATE RPG_PORTABLE_WIDE)
endif()

# ---- Scripts: lua/ and the examples ----

foreach(folder tests/lua examples)
  file(GLOB_RECURSE suites CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/test_*.lua")
  if(suites)
    cmake_path(GET folder FILENAME name)
    rpg_add_test(${name} rpgrun test ${folder} --memory 1024) # the default, but for 32 bits
  endif()
endforeach()

# ---- The Lua module in the stock interpreter: attached/ ----

# The interpreter has no sanitizer of its own, and only GCC's can be put into it.
if(TARGET rpg_module AND NOT (RPG_SANITIZE AND NOT CMAKE_C_COMPILER_ID STREQUAL "GNU"))
  find_program(RPG_LUA_PROGRAM NAMES lua5.4 lua54 lua REQUIRED)
  rpg_add_test(attached "${RPG_LUA_PROGRAM}" tests/attached/run.lua $<TARGET_FILE:rpg_module>
    "${RPG_LUAUNIT_DIR}")
  if(RPG_SANITIZE MATCHES "address")
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so
      OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
    set_tests_properties(attached PROPERTIES ENVIRONMENT "LD_PRELOAD=${sanitizer}")
  endif()
endif()

# ---- The command: cli/ ----

rpg_path_for_scripts(program rpgrun)
rpg_find_names(names cli test sh)
foreach(name IN LISTS names)
  rpg_add_test(cli.${name} "${RPG_BASH}" tests/cli/test_${name}.sh "${program}")
endforeach()

# These start thousands of runtimes, which is slow under the sanitizers. A cross build has run
# them all once already, as a native one.
if(RPG_SANITIZE OR CMAKE_CROSSCOMPILING)
  set_tests_properties(cli.resumed_scenes cli.resumed_cookbook runtime.random_scripts PROPERTIES
    ENVIRONMENT "RPG_SAVE_SPACING=5;RPG_SCRIPT_SEEDS=6")
endif()

# ---- The workbench and the report, in Chromium: browser/ ----

option(RPG_TEST_BROWSER "Test the pages in a browser (needs Chromium, Node and `npm ci`)" OFF)
if(RPG_TEST_BROWSER)
  rpg_find_names(names browser test js)
  foreach(name IN LISTS names)
    rpg_add_test(browser.${name} node tests/browser/test_${name}.js "${program}"
      $<$<TARGET_EXISTS:crypt>:$<TARGET_FILE:crypt>>)
  endforeach()
endif()

# ---- Benchmarks: bench/ ----

if(NOT CMAKE_CROSSCOMPILING)
  rpg_add_support(bench bench ${runtime_libraries})
  rpg_find_names(names bench bench c)
  add_custom_target(benchmarks)
  foreach(name IN LISTS names)
    # Compiled with the tests, but linked only for ./dev bench: as a release is, which is slow.
    add_library(bench_${name}_objects OBJECT bench/bench_${name}.c)
    rpg_configure_target(bench_${name}_objects)
    target_link_libraries(bench_${name}_objects PUBLIC bench_support)
    add_executable(bench_${name} EXCLUDE_FROM_ALL)
    target_link_libraries(bench_${name} PRIVATE bench_${name}_objects)
    if(RPG_FAT_OBJECTS)
      set_target_properties(bench_${name} PROPERTIES LINK_OPTIONS "" INTERPROCEDURAL_OPTIMIZATION ON)
    endif()
    add_dependencies(benchmarks bench_${name})
  endforeach()
endif()

# ---- Games that embed the engine ----

add_subdirectory(embedding)

# ---- The names that are kept for good ----

add_subdirectory(surface)

# ---- libFuzzer targets: fuzz/ ----

# Without libFuzzer, each is a test that plays its seeds.
rpg_add_support(fuzz fuzz ${runtime_libraries})
rpg_find_names(names fuzz fuzz c)
foreach(name IN LISTS names)
  set(target fuzz_${name})
  add_executable(${target} fuzz/${target}.c)
  rpg_configure_target(${target})
  target_link_libraries(${target} PRIVATE fuzz_support)
  if(RPG_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(${target} PRIVATE fuzz/replay/main.c)
    file(GLOB seeds CONFIGURE_DEPENDS fuzz/seeds/${name}/*)
    rpg_add_test(fuzz.${name} ${target} ${seeds})
  endif()
endforeach()
if(RPG_FUZZ)
  # Tracing comparisons helps the parsers above the engine. Within it, it takes half the time.
  target_compile_options(rpg_engine PRIVATE -fno-sanitize-coverage=trace-cmp)
endif()
target_sources(fuzz_api PRIVATE engine/chaos.c engine/chaos_content.c)
target_include_directories(fuzz_sheet PRIVATE $<TARGET_PROPERTY:rpg_sheets,INCLUDE_DIRECTORIES>)
target_include_directories(fuzz_budget_checks PRIVATE
  $<TARGET_PROPERTY:rpg_sandbox,INCLUDE_DIRECTORIES> $<TARGET_PROPERTY:rpg_runtime,INCLUDE_DIRECTORIES>)

# ---- Packaging: package/ ----

# Compiled here for the warnings and the linter; the test builds it as its own project.
add_library(example_embed OBJECT "${PROJECT_SOURCE_DIR}/examples/embed/main.c")
rpg_configure_target(example_embed)
target_link_libraries(example_embed PRIVATE rpg::runtime)

if(RPG_SELF_CONTAINED AND TARGET rpg_shared AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  rpg_add_test(self_contained "${RPG_BASH}" tests/package/self_contained.sh
    $<TARGET_FILE:rpg_shared> "${CMAKE_READELF}")
endif()

option(RPG_TEST_PACKAGING "Test the ways to install and take in the project (slow)" OFF)
if(RPG_TEST_PACKAGING)
  rpg_add_test(package "${RPG_BASH}" tests/package/test_package.sh)
  set_tests_properties(package PROPERTIES TIMEOUT 900 COST 1000) # the longest starts first
endif()
