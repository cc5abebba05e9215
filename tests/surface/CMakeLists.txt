# The public names, against the lists in kept/. A sanitizer would add nothing.
if(RPG_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT RPG_LUA_PROGRAM)
  return()
endif()

add_executable(write_option_types write_option_types.c)
rpg_configure_target(write_option_types)
target_include_directories(write_option_types PRIVATE $<TARGET_PROPERTY:rpg_lua,INCLUDE_DIRECTORIES>)
target_link_libraries(write_option_types PRIVATE rpg::lua rpg_dependency::lua)
set_target_properties(write_option_types PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
if(RPG_FAT_OBJECTS)
  target_link_options(write_option_types PRIVATE -fno-lto)
endif()
rpg_add_test(surface.types sh -c
  "'$<TARGET_FILE:write_option_types>' | diff scripts/types/options.lua - || ! echo 'Run ./dev types.'")

set(compare "${RPG_LUA_PROGRAM}" tests/surface/compare.lua)
rpg_add_test(surface.command ${compare} command $<TARGET_FILE:rpgrun>)
if(TARGET rpg_module)
  rpg_add_test(surface.scripts ${compare} scripts $<TARGET_FILE:rpg_module>)
endif()
if(TARGET rpg_shared AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  rpg_add_test(surface.c ${compare} c $<TARGET_FILE:rpg_shared> "${CMAKE_NM}")
endif()
