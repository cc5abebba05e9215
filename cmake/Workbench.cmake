# The static library rpg::workbench, if what it needs is there. `rpgrun edit` is built on it. Else
# RPG_WORKBENCH_LACKS says what is missing.

rpg_find_dependency(civetweb PACKAGE libcivetweb-dev HEADER civetweb.h LIBRARIES civetweb OPTIONAL)
find_path(RPG_MITHRIL_DIR mithril.js PATHS ${CMAKE_SYSTEM_PREFIX_PATH}
  PATH_SUFFIXES lib/nodejs/mithril share/nodejs/mithril NO_CMAKE_FIND_ROOT_PATH)
set(RPG_WORKBENCH_LACKS "")
if(NOT TARGET rpg_dependency::civetweb)
  list(APPEND RPG_WORKBENCH_LACKS "CivetWeb (Debian: libcivetweb-dev)")
endif()
if(NOT EXISTS "${RPG_MITHRIL_DIR}/mithril.js")
  list(APPEND RPG_WORKBENCH_LACKS "mithril.js (Debian: node-mithril, or set RPG_MITHRIL_DIR)")
endif()
if(RPG_WORKBENCH_LACKS)
  list(JOIN RPG_WORKBENCH_LACKS " and " RPG_WORKBENCH_LACKS)
  message(STATUS "Leaving out the workbench, which needs ${RPG_WORKBENCH_LACKS}")
  return()
endif()

# A static library's functions share one namespace with the game's. So each that these headers
# declare is compiled under a name that starts with rpg_.
function(rpg_prefix_functions target)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(header IN LISTS ARGN)
    file(STRINGS "${header}" lines REGEX "^[a-zA-Z]")
    list(FILTER lines EXCLUDE REGEX "^(typedef|static) ")
    string(REGEX MATCHALL "[a-z_]+\\(" names "${lines}")
    string(REGEX MATCHALL "_fn [a-z_, ]+" typed "${lines}") # "command_fn load, save;"
    string(REGEX REPLACE "_fn " "" typed "${typed}")
    string(REGEX MATCHALL "[a-z_]+" names "${names} ${typed}")
    list(TRANSFORM names REPLACE "^.+$" "\\0=rpg_workbench__\\0")
    target_compile_definitions(${target} PRIVATE ${names})
  endforeach()
endfunction()

function(rpg_add_workbench folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/src/workbench/*.c")
  file(GLOB headers CONFIGURE_DEPENDS "${folder}/src/workbench/*.h")
  add_library(rpg_workbench STATIC ${sources} "${folder}/src/support.c" "${folder}/src/platform.c")
  add_library(rpg::workbench ALIAS rpg_workbench)
  rpg_configure_target(rpg_workbench)
  rpg_prefix_functions(rpg_workbench ${headers} "${folder}/src/support.h" "${folder}/src/platform.h")
  set_target_properties(rpg_workbench PROPERTIES EXPORT_NAME workbench POSITION_INDEPENDENT_CODE ON)
  target_include_directories(rpg_workbench
    PUBLIC "$<BUILD_INTERFACE:${folder}/include>" PRIVATE "${folder}/src")
  find_package(Threads REQUIRED)
  target_link_libraries(rpg_workbench PUBLIC rpg::runtime PRIVATE rpg::sheets Threads::Threads
    rpg_dependency::civetweb rpg_dependency::lua rpg_dependency::jansson rpg_dependency::libc)

  file(GLOB_RECURSE page CONFIGURE_DEPENDS "${folder}/page/*")
  rpg_embed_files(rpg_workbench rpg_workbench_page BASE "${folder}/page" FILES ${page})
  rpg_embed_files(rpg_workbench rpg_workbench_view_library
    BASE "${RPG_MITHRIL_DIR}" FILES "${RPG_MITHRIL_DIR}/mithril.js")
endfunction()

rpg_add_workbench("${PROJECT_SOURCE_DIR}/bindings/rpgrun")
