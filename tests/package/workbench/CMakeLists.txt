# A game that asks the installed package for the workbench.
cmake_minimum_required(VERSION 3.21)
project(with_workbench LANGUAGES C)

find_package(rpg REQUIRED COMPONENTS workbench)
add_executable(game main.c)
target_link_libraries(game PRIVATE rpg::workbench)

enable_testing()
add_test(NAME workbench COMMAND game)
set_tests_properties(workbench PROPERTIES PASS_REGULAR_EXPRESSION "^http://127.0.0.1:[0-9]+/")
