# Makes the imported targets rpg_dependency::NAME. The installed package's rpgConfig.cmake runs this
# file too, so that a game's build finds them on its own machine.

# rpg_find_dependency(NAME PACKAGE debian-name HEADER file [LIBRARIES name...] [FOLDERS suffix...]
#                     [VERSION words CHECK function] [OPTIONAL])
# Takes the first of: the host's target RPG_<NAME>_TARGET; the system's copy, which the cache entries
# RPG_<NAME>_INCLUDE_DIR and RPG_<NAME>_LIBRARY override; a pinned release, if RPG_FETCH allows.
# Without LIBRARIES the dependency is a header alone. CHECK is called with a variable's name and the
# header's folder, and sets the variable to whether the header is of that VERSION.
# If an OPTIONAL dependency is missing, no target is made.
function(rpg_find_dependency name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL" "PACKAGE;HEADER;VERSION;CHECK"
    "LIBRARIES;FOLDERS")
  string(TOUPPER "RPG_${name}" prefix)
  set(target rpg_dependency::${name})
  if(TARGET ${target})
    return()
  endif()

  if(${prefix}_TARGET)
    if(NOT TARGET "${${prefix}_TARGET}")
      message(FATAL_ERROR "${prefix}_TARGET is '${${prefix}_TARGET}', which is not yet a target.")
    endif()
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${target} INTERFACE ${${prefix}_TARGET})
    return()
  endif()

  find_path(${prefix}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_FOLDERS})
  if(arg_LIBRARIES)
    find_library(${prefix}_LIBRARY NAMES ${arg_LIBRARIES})
  endif()
  set(header "${${prefix}_INCLUDE_DIR}/${arg_HEADER}")
  set(found ON)
  set(problem "Cannot find ${name}.")
  if(NOT EXISTS "${header}" OR (arg_LIBRARIES AND NOT ${prefix}_LIBRARY))
    set(found OFF)
  elseif(arg_CHECK)
    cmake_language(CALL ${arg_CHECK} found "${${prefix}_INCLUDE_DIR}")
    set(problem "${header} is not of ${arg_VERSION}.")
  endif()

  if(COMMAND rpg_fetch_${name} AND RPG_FETCH AND (NOT found OR RPG_FETCH STREQUAL "ALL"))
    cmake_language(CALL rpg_fetch_${name})
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${target} INTERFACE rpg_fetched_${name})
  elseif(found)
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE "${${prefix}_INCLUDE_DIR}")
    if(arg_LIBRARIES)
      target_link_libraries(${target} INTERFACE "${${prefix}_LIBRARY}")
      set_target_properties(${target} PROPERTIES RPG_FILE "${${prefix}_LIBRARY}")
    endif()
  elseif(NOT arg_OPTIONAL)
    set(advice "On Debian and Ubuntu, install ${arg_PACKAGE}; or set ${prefix}_INCLUDE_DIR")
    if(arg_LIBRARIES)
      string(APPEND advice " and ${prefix}_LIBRARY")
    endif()
    if(COMMAND rpg_fetch_${name})
      string(APPEND advice "; or let CMake download it with -DRPG_FETCH=MISSING")
    endif()
    message(FATAL_ERROR "${problem} ${advice}.")
  endif()
endfunction()

# The parts of the C library that may have to be named.
function(rpg_find_libc)
  if(NOT TARGET rpg_dependency::libc)
    add_library(rpg_dependency::libc INTERFACE IMPORTED GLOBAL)
    target_link_libraries(rpg_dependency::libc INTERFACE
      $<$<BOOL:${UNIX}>:m> $<$<PLATFORM_ID:Linux>:pthread>)
  endif()
endfunction()

# It is part of the C library on Linux and a library of its own on macOS. Windows has another way.
function(rpg_find_iconv)
  if(TARGET rpg_dependency::iconv)
    return()
  endif()
  add_library(rpg_dependency::iconv INTERFACE IMPORTED GLOBAL)
  if(NOT WIN32 AND (CMAKE_C_COMPILER_LOADED OR CMAKE_CXX_COMPILER_LOADED))
    find_package(Iconv REQUIRED QUIET)
    if(NOT Iconv_IS_BUILT_IN)
      target_include_directories(rpg_dependency::iconv INTERFACE ${Iconv_INCLUDE_DIRS})
      target_link_libraries(rpg_dependency::iconv INTERFACE ${Iconv_LIBRARIES})
      set_target_properties(rpg_dependency::iconv PROPERTIES RPG_FILE "${Iconv_LIBRARY}")
    endif()
  endif()
endfunction()

# 5.4.5 has a lua_resetthread of its own, and 5.4.7 miscompiles `t[a < b]` on an upvalue. No series
# but 5.4 writes its release as a figure here.
function(rpg_check_lua result folder)
  file(STRINGS "${folder}/lua.h" usable
    REGEX "define[ \t]+LUA_VERSION_RELEASE_NUM.*[+] ([4689]|[1-9][0-9])")
  if(EXISTS "${folder}/luaconf.h")
    file(STRINGS "${folder}/luaconf.h" narrow REGEX "^#[ \t]*define[ \t]+LUA_32BITS[ \t]+1")
    if(narrow)
      set(usable OFF)
    endif()
  endif()
  # A system's Lua for 32-bit x86 computes with the x87, which rounds differently.
  if(RPG_IS_I386)
    set(usable OFF)
  endif()
  set(${result} "${usable}" PARENT_SCOPE)
endfunction()

# For the command, the workbench and the tests. Its argument may be OPTIONAL.
function(rpg_find_jansson)
  if(RPG_SELF_CONTAINED)
    set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  rpg_find_dependency(jansson PACKAGE libjansson-dev HEADER jansson.h LIBRARIES jansson ${ARGN})
endfunction()

# What the static libraries above the engine link to. Its argument may be OPTIONAL.
function(rpg_find_runtime_dependencies)
  rpg_find_iconv()
  if(RPG_SELF_CONTAINED)
    set(CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  set(names lua5.4 lua-5.4 lua54 lua)
  if(RPG_STATIC_LUA)
    list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES ${CMAKE_STATIC_LIBRARY_SUFFIX})
  endif()
  set(version "Lua 5.4.4, 5.4.6, 5.4.8 or a later 5.4, without LUA_32BITS")
  if(RPG_IS_I386)
    set(version "a Lua that is known to compute with SSE2, as RPG_LUA_TARGET or a fetched one does")
  endif()
  rpg_find_dependency(lua PACKAGE liblua5.4-dev HEADER lua.h LIBRARIES ${names} FOLDERS ${names}
    VERSION "${version}" CHECK rpg_check_lua ${ARGN})
  if(TARGET rpg_dependency::lua)
    target_link_libraries(rpg_dependency::lua INTERFACE rpg_dependency::libc ${CMAKE_DL_LIBS})
  endif()
endfunction()
