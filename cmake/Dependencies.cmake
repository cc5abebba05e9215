# Finds the system's libraries, as imported targets named rpg_dependency::NAME.

# rpg_find_dependency(NAME PACKAGE debian-name HEADER file [LIBRARIES name...] [FOLDERS suffix...])
# Without LIBRARIES the dependency is a header alone. The result can be overridden through the
# cache entries RPG_<NAME>_INCLUDE_DIR and RPG_<NAME>_LIBRARY.
function(rpg_find_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PACKAGE;HEADER" "LIBRARIES;FOLDERS")
  string(TOUPPER "RPG_${name}" prefix)

  find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDERS})
  if(arg_LIBRARIES)
    find_library(${prefix}_LIBRARY NAMES ${arg_LIBRARIES})
  endif()
  if(NOT ${prefix}_INCLUDE_DIR OR (arg_LIBRARIES AND NOT ${prefix}_LIBRARY))
    message(FATAL_ERROR "Cannot find ${name}. On Debian and Ubuntu, install ${arg_PACKAGE}.")
  endif()

  add_library(rpg_dependency::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(rpg_dependency::${name} INTERFACE "${${prefix}_INCLUDE_DIR}")
  if(arg_LIBRARIES)
    target_link_libraries(rpg_dependency::${name} INTERFACE "${${prefix}_LIBRARY}")
  endif()
endfunction()

function(rpg_find_lua)
  set(names lua5.4 lua-5.4 lua54 lua)
  if(RPG_STATIC_LUA)
    list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  rpg_find_dependency(lua PACKAGE liblua5.4-dev HEADER lua.h LIBRARIES ${names} FOLDERS ${names})

  file(STRINGS "${RPG_LUA_INCLUDE_DIR}/lua.h" version REGEX "define[ \t]+LUA_VERSION_NUM[ \t]+504")
  if(NOT version)
    message(FATAL_ERROR "${RPG_LUA_INCLUDE_DIR}/lua.h is not Lua 5.4. "
      "Set RPG_LUA_INCLUDE_DIR and RPG_LUA_LIBRARY to a copy that is.")
  endif()
  target_link_libraries(rpg_dependency::lua INTERFACE rpg_dependency::math ${CMAKE_DL_LIBS})
endfunction()

add_library(rpg_dependency::math INTERFACE IMPORTED GLOBAL)
if(UNIX)
  target_link_libraries(rpg_dependency::math INTERFACE m)
endif()

rpg_find_lua()
rpg_find_dependency(jansson PACKAGE libjansson-dev HEADER jansson.h LIBRARIES jansson)
rpg_find_dependency(xxhash PACKAGE libxxhash-dev HEADER xxhash.h)
# Empty, so that a source file may repeat the definition.
target_compile_definitions(rpg_dependency::xxhash INTERFACE "XXH_INLINE_ALL=")
