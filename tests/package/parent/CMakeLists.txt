# A game that builds rpg as part of itself: from the git URL FROM_GIT, or else from the folder
# SOURCE with a Lua target of its own.
cmake_minimum_required(VERSION 3.21)
project(parent LANGUAGES C)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(rpg GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main SOURCE_DIR "${SOURCE}")
  FetchContent_MakeAvailable(rpg)
else()
  find_package(Lua 5.4 EXACT REQUIRED)
  add_library(own_lua INTERFACE)
  target_include_directories(own_lua SYSTEM INTERFACE "${LUA_INCLUDE_DIR}")
  target_link_libraries(own_lua INTERFACE ${LUA_LIBRARIES})
  set(RPG_LUA_TARGET own_lua)
  add_subdirectory("${SOURCE}" rpg)
endif()

enable_testing()
add_subdirectory("${SOURCE}/examples/embed" embed)
