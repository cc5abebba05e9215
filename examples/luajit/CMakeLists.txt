find_program(RPG_LUAJIT luajit)
if(NOT RPG_LUAJIT OR NOT TARGET rpg_shared OR RPG_SANITIZE OR CMAKE_CROSSCOMPILING)
  message(STATUS "Skipping examples/luajit: it needs luajit and a shared library without sanitizers")
  return()
endif()

# Makes this build folder a game that `love` can run.
set(folders "${PROJECT_SOURCE_DIR}/engine/include" "${PROJECT_SOURCE_DIR}/bindings/runtime/include")
list(TRANSFORM folders APPEND /rpg/*.h OUTPUT_VARIABLE patterns)
file(GLOB headers CONFIGURE_DEPENDS ${patterns})
add_custom_command(OUTPUT rpg_declarations.lua DEPENDS declare.lua ${headers} VERBATIM
  COMMAND "${RPG_LUAJIT}" "${CMAKE_CURRENT_SOURCE_DIR}/declare.lua" rpg_declarations.lua ${folders})
add_custom_target(luajit_example ALL DEPENDS rpg_declarations.lua rpg_shared)
configure_file(main.lua . COPYONLY)
configure_file(rules.lua . COPYONLY)

rpg_add_test(embedding.luajit "${CMAKE_COMMAND}" -E env "RPG_LIBRARY=$<TARGET_FILE:rpg_shared>"
  "${RPG_LUAJIT}" tests/embedding/without_love.lua "${CMAKE_CURRENT_BINARY_DIR}")
