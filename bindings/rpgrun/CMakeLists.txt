add_executable(rpgrun)
add_executable(rpg::rpgrun ALIAS rpgrun)
rpg_add_sources(rpgrun)
find_package(Threads REQUIRED)
target_link_libraries(rpgrun PRIVATE rpg::runtime rpg::sheets Threads::Threads
  rpg_dependency::lua rpg_dependency::jansson rpg_dependency::libc)
set_target_properties(rpgrun PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

set(stack_size 8388608) # of the main thread: as much as src/platform.c gives the others
if(MSVC)
  target_sources(rpgrun PRIVATE windows/rpgrun.manifest)
  target_link_options(rpgrun PRIVATE /STACK:${stack_size})
elseif(EMSCRIPTEN)
  target_link_options(rpgrun PRIVATE ${RPG_NODE_OPTIONS}) # it has no threads, so no `rpgrun sim`
elseif(WIN32)
  add_library(rpgrun_manifest OBJECT windows/rpgrun.rc)
  target_link_libraries(rpgrun PRIVATE rpgrun_manifest)
  target_link_options(rpgrun PRIVATE LINKER:--stack,${stack_size})
endif()

rpg_find_dependency(libedit PACKAGE libedit-dev HEADER histedit.h LIBRARIES edit OPTIONAL)
if(TARGET rpg_dependency::libedit)
  target_link_libraries(rpgrun PRIVATE rpg_dependency::libedit)
  target_compile_definitions(rpgrun PRIVATE RPGRUN_HAS_LIBEDIT)
endif()

# One file serves every version of Lua, and packagers differ on where they put it.
find_path(RPG_LUAUNIT_DIR luaunit.lua
  PATHS ${CMAKE_SYSTEM_PREFIX_PATH} "$ENV{HOME}/.luarocks"
  PATH_SUFFIXES share/lua/5.4 share/lua/5.3 share/lua/5.1
  NO_CMAKE_FIND_ROOT_PATH)
if(RPG_FETCH AND (NOT RPG_LUAUNIT_DIR OR RPG_FETCH STREQUAL "ALL"))
  rpg_fetch_luaunit(RPG_LUAUNIT_DIR)
  set(RPG_LUAUNIT_DIR "${RPG_LUAUNIT_DIR}" PARENT_SCOPE) # for the tests
endif()
if(EXISTS "${RPG_LUAUNIT_DIR}/luaunit.lua")
  rpg_embed_files(rpgrun rpgrun_luaunit
    BASE "${RPG_LUAUNIT_DIR}" FILES "${RPG_LUAUNIT_DIR}/luaunit.lua")
else()
  set(severity WARNING)
  if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    set(severity FATAL_ERROR)
  endif()
  message(${severity} "Cannot find luaunit.lua, without which `rpgrun test` will not work. On "
    "Debian and Ubuntu, install lua-unit; or set RPG_LUAUNIT_DIR; or let CMake download it with "
    "-DRPG_FETCH=MISSING.")
  rpg_embed_files(rpgrun rpgrun_luaunit BASE .)
endif()

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS lua/*.lua)
rpg_embed_files(rpgrun rpgrun_scripts BASE "${CMAKE_CURRENT_SOURCE_DIR}/lua" FILES ${scripts})
file(GLOB_RECURSE template CONFIGURE_DEPENDS template/*)
rpg_embed_files(rpgrun rpgrun_template BASE "${CMAKE_CURRENT_SOURCE_DIR}/template" FILES ${template})
file(GLOB_RECURSE definitions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/scripts/*.lua")
rpg_embed_files(rpgrun rpgrun_definitions BASE "${PROJECT_SOURCE_DIR}/scripts" FILES ${definitions})
rpg_embed_files(rpgrun rpgrun_report_style BASE "${CMAKE_CURRENT_SOURCE_DIR}/report"
  FILES "${CMAKE_CURRENT_SOURCE_DIR}/report/report.css")

# The workbench's files are compiled in its library (cmake/Workbench.cmake).
file(GLOB workbench CONFIGURE_DEPENDS src/workbench/*.c)
set_source_files_properties(${workbench} PROPERTIES HEADER_FILE_ONLY ON)
target_include_directories(rpgrun PRIVATE include)
if(TARGET rpg::workbench)
  target_link_libraries(rpgrun PRIVATE rpg::workbench)
else()
  set_source_files_properties(src/commands/edit.c PROPERTIES
    COMPILE_DEFINITIONS "RPGRUN_WORKBENCH_LACKS=\"${RPG_WORKBENCH_LACKS}\"")
endif()
