# A game that asks the installed package for its shared library and its program.
cmake_minimum_required(VERSION 3.21)
project(components LANGUAGES C)

find_package(rpg 0.1 REQUIRED COMPONENTS shared rpgrun)
add_executable(embed "${EXAMPLE}/main.c")
target_link_libraries(embed PRIVATE rpg::shared)

enable_testing()
add_test(NAME shared COMMAND embed "${EXAMPLE}/rules.lua")
add_test(NAME rpgrun COMMAND rpg::rpgrun "${EXAMPLE}/rules.lua")
