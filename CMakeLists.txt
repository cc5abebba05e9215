cmake_minimum_required(VERSION 3.21)
project(rpg VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "A scriptable rule engine for role-playing games")

option(BUILD_TESTING "Build the tests (needs cmocka)" ${PROJECT_IS_TOP_LEVEL})
option(RPG_STATIC_LUA "Prefer Lua's static library, which is faster" ${PROJECT_IS_TOP_LEVEL})
option(RPG_WERROR "Treat compiler warnings as errors" OFF)
option(RPG_LTO "Optimise at link time, where the toolchain can" OFF)
option(RPG_FUZZ "Link the libFuzzer targets (needs Clang)" OFF)
set(RPG_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)

add_subdirectory(engine)
add_subdirectory(bindings/lua)
add_subdirectory(bindings/runtime)
add_subdirectory(bindings/rpgrun)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
