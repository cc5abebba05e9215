foreach(example game netcode luajit zones)
  add_subdirectory("${PROJECT_SOURCE_DIR}/examples/${example}" "${PROJECT_BINARY_DIR}/examples/${example}")
endforeach()

# ---- Every function of the API, called wrongly; and the manual's samples ----

find_program(RPG_LUA_PROGRAM NAMES lua5.4 lua54)
if(RPG_LUA_PROGRAM)
  set(declare "${PROJECT_SOURCE_DIR}/examples/luajit/declare.lua")
  set(folders "${PROJECT_SOURCE_DIR}/engine/include" "${PROJECT_SOURCE_DIR}/bindings/runtime/include")
  list(TRANSFORM folders APPEND /rpg/*.h OUTPUT_VARIABLE patterns)
  file(GLOB headers CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT calls.c DEPENDS write_calls.lua "${declare}" ${headers} VERBATIM
    COMMAND "${RPG_LUA_PROGRAM}" "${declare}" declarations.lua ${folders}
    COMMAND "${RPG_LUA_PROGRAM}" "${CMAKE_CURRENT_SOURCE_DIR}/write_calls.lua" declarations.lua calls.c)
  add_executable(test_embedding_bad_input bad_input.c arguments.c "${CMAKE_CURRENT_BINARY_DIR}/calls.c")
  rpg_configure_target(test_embedding_bad_input)
  target_include_directories(test_embedding_bad_input PRIVATE .)
  target_link_libraries(test_embedding_bad_input PRIVATE rpg::runtime rpg_dependency::cmocka)
  rpg_add_test(embedding.bad_input test_embedding_bad_input)

  file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
  add_custom_command(OUTPUT samples.c DEPENDS extract_samples.lua ${pages} VERBATIM
    COMMAND "${RPG_LUA_PROGRAM}" "${CMAKE_CURRENT_SOURCE_DIR}/extract_samples.lua" samples.c ${pages})
  add_executable(test_embedding_manual manual.c "${CMAKE_CURRENT_BINARY_DIR}/samples.c")
  rpg_configure_target(test_embedding_manual)
  target_include_directories(test_embedding_manual PRIVATE .)
  target_link_libraries(test_embedding_manual PRIVATE runtime_support)
  rpg_path_for_scripts(program test_embedding_manual)
  rpg_add_test(embedding.manual "${RPG_BASH}" tests/embedding/manual.sh "${program}")
else()
  message(STATUS "Skipping the tests of bad input and of the manual's C: they need lua5.4")
endif()

# ---- The workbench's library ----

if(TARGET rpg::workbench)
  add_executable(test_embedding_workbench workbench.c)
  rpg_configure_target(test_embedding_workbench)
  target_link_libraries(test_embedding_workbench PRIVATE
    rpg::workbench runtime_support rpg_dependency::civetweb)
  target_include_directories(test_embedding_workbench PRIVATE ../runtime)
  rpg_add_test(embedding.workbench test_embedding_workbench)
  # Compiled here for the warnings and the linter; the test of the package builds it as a project.
  add_library(package_workbench OBJECT ../package/workbench/main.c)
  rpg_configure_target(package_workbench)
  target_link_libraries(package_workbench PRIVATE rpg::workbench)
  if(NOT RPG_SANITIZE AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    rpg_add_test(embedding.workbench_names "${RPG_BASH}" tests/embedding/workbench_names.sh
      "${CMAKE_NM}" $<TARGET_FILE:rpg_workbench> $<TARGET_FILE:test_runtime_recordings>)
  endif()
endif()

# ---- ThreadSanitizer. It excludes the other sanitizers, and needs the layers compiled again. ----

include(CheckCSourceRuns)
if(NOT RPG_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
  check_c_source_runs("int main(void) { return 0; }" RPG_THREAD_SANITIZER_RUNS)
  unset(CMAKE_REQUIRED_FLAGS)
endif()
if(RPG_THREAD_SANITIZER_RUNS AND NOT RPG_SANITIZE)
  add_executable(test_embedding_threads threads.c)
  set(instrumented test_embedding_threads)
  foreach(layer IN LISTS RPG_LAYERS)
    get_target_property(sources ${layer} SOURCES)
    add_library(threads_${layer} OBJECT ${sources})
    add_dependencies(threads_${layer} ${layer})
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS)
      set_property(TARGET threads_${layer} PROPERTY ${property} $<TARGET_PROPERTY:${layer},${property}>)
    endforeach()
    target_link_libraries(test_embedding_threads PRIVATE threads_${layer})
    list(APPEND instrumented threads_${layer})
  endforeach()
  foreach(target IN LISTS instrumented)
    # Unoptimised, it compiles in seconds.
    target_compile_options(${target} PRIVATE -fsanitize=thread -O0 -g1)
    set_target_properties(${target} PROPERTIES
      C_STANDARD 11 C_EXTENSIONS OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  endforeach()
  target_include_directories(test_embedding_threads PRIVATE $<TARGET_PROPERTY:rpg_runtime,INCLUDE_DIRECTORIES>)
  target_link_options(test_embedding_threads PRIVATE -fsanitize=thread)
  target_link_libraries(test_embedding_threads PRIVATE
    rpg_dependency::lua rpg_dependency::iconv rpg_dependency::libc Threads::Threads)
  rpg_add_test(embedding.threads test_embedding_threads)
elseif(NOT RPG_SANITIZE)
  message(STATUS "Skipping the test of threads: ThreadSanitizer does not run here")
endif()
