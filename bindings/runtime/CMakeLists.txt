rpg_add_layer(runtime)
target_link_libraries(rpg_runtime
  PUBLIC rpg::engine
  PRIVATE rpg::sheets rpg::lua rpg_dependency::lua $<BUILD_INTERFACE:rpg_dependency::xxhash>)

set(scripts "${PROJECT_SOURCE_DIR}/scripts")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS "${scripts}/rpg/*.lua")
rpg_embed_files(rpg_runtime rpg_standard_library BASE "${scripts}" STRIP_LUA_COMMENTS
  FILES ${modules})
