# A game with a Lua target of its own. It takes rpg in by the lines of the manual that are in the
# file WAY_IN, and finds its program below SOURCE.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES C)

find_package(Lua 5.4 EXACT REQUIRED)
add_library(my_lua INTERFACE)
target_include_directories(my_lua SYSTEM INTERFACE "${LUA_INCLUDE_DIR}")
target_link_libraries(my_lua INTERFACE ${LUA_LIBRARIES})

include("${WAY_IN}")

enable_testing()
add_subdirectory("${SOURCE}/examples/embed" embed)
