# The public names, against the lists in kept/. A sanitizer would add nothing.
if(RPG_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT RPG_LUA_PROGRAM)
  return()
endif()

set(compare "${RPG_LUA_PROGRAM}" tests/surface/compare.lua)
rpg_add_test(surface.command ${compare} command $<TARGET_FILE:rpgrun>)
if(TARGET rpg_module)
  rpg_add_test(surface.scripts ${compare} scripts $<TARGET_FILE:rpg_module>)
endif()
if(TARGET rpg_shared AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  rpg_add_test(surface.c ${compare} c $<TARGET_FILE:rpg_shared> "${CMAKE_NM}")
endif()
