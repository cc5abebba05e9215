rpg_add_layer(runtime)
target_link_libraries(rpg_runtime
  PUBLIC rpg::engine
  PRIVATE rpg::lua rpg_dependency::lua rpg_dependency::jansson
    $<BUILD_INTERFACE:rpg_dependency::xxhash>)
if(NOT WIN32)
  find_package(Iconv REQUIRED)
  if(NOT Iconv_IS_BUILT_IN)
    target_include_directories(rpg_runtime PRIVATE ${Iconv_INCLUDE_DIRS})
    target_link_libraries(rpg_runtime PRIVATE ${Iconv_LIBRARIES})
  endif()
endif()

set(scripts "${PROJECT_SOURCE_DIR}/scripts")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS "${scripts}/rpg/*.lua")
rpg_embed_files(rpg_runtime rpg_standard_library BASE "${scripts}" FILES ${modules})
