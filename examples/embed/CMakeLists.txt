# A project of its own, which needs the package installed:
#   cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.21)
project(embed LANGUAGES C)

# A project that has taken rpg by add_subdirectory or FetchContent has the same target already.
if(NOT TARGET rpg::runtime)
  find_package(rpg 0.2 REQUIRED)
endif()

add_executable(embed main.c)
target_link_libraries(embed PRIVATE rpg::runtime)

enable_testing()
add_test(NAME embed COMMAND embed "${CMAKE_CURRENT_SOURCE_DIR}/rules.lua")
set_tests_properties(embed PROPERTIES PASS_REGULAR_EXPRESSION "5s: hp 20, attack 30")
