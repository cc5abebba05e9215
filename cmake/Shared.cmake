# The two shared objects that hold every layer: the library rpg::shared, with a Lua of its own, and
# the Lua module, which uses its host's.

set(RPG_HEADER_FOLDERS engine bindings/runtime) # the others have no public header
list(TRANSFORM RPG_HEADER_FOLDERS REPLACE "^.+$" "${PROJECT_SOURCE_DIR}/\\0/include")

# Exports the public rpg_ functions, the list `extra`, and nothing else.
function(rpg_limit_exports target extra)
  set(list "${PROJECT_BINARY_DIR}/exports/${target}")
  if(WIN32 OR APPLE)
    list(TRANSFORM RPG_HEADER_FOLDERS APPEND "/rpg/*.h" OUTPUT_VARIABLE patterns)
    file(GLOB headers CONFIGURE_DEPENDS ${patterns})
    set(writer "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteExports.cmake")
    add_custom_command(OUTPUT "${list}.def"
      COMMAND "${CMAKE_COMMAND}" "-DHEADERS=${headers}" "-DEXTRA=${extra}" "-DOUTPUT=${list}.def"
        "-DFOR_APPLE=${APPLE}" -P "${writer}"
      DEPENDS "${writer}" ${headers}
      VERBATIM)
    target_sources(${target} PRIVATE "${list}.def")
    if(APPLE)
      target_link_options(${target} PRIVATE "LINKER:-exported_symbols_list,${list}.def")
    endif()
  else()
    set(symbols "rpg_*" ${extra})
    file(CONFIGURE OUTPUT "${list}.map" CONTENT "{ global: ${symbols}; local: *; };\n")
    target_link_options(${target} PRIVATE
      "LINKER:--version-script,${list}.map" LINKER:-Bsymbolic-functions)
  endif()
endfunction()

function(rpg_add_whole_library target type extra_exports)
  list(TRANSFORM RPG_LAYERS REPLACE "^.+$" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_library(${target} ${type} ${objects})
  rpg_configure_target(${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME rpg LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE rpg_dependency::iconv rpg_dependency::libc)
  rpg_limit_exports(${target} "${extra_exports}")
  if(RPG_FAT_OBJECTS AND PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    # As the tests are linked: a developer's build optimises the whole engine once, for rpgrun.
    set_target_properties(${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_link_options(${target} PRIVATE -fno-lto)
  endif()
endfunction()

set(RPG_STREAMS_SOURCE "${CMAKE_CURRENT_LIST_DIR}/standard_streams.c")
set(RPG_STREAMS_OPTION -Wl,--wrap=stdin,--wrap=stdout,--wrap=stderr)

function(rpg_wrap_streams target)
  add_library(rpg_streams OBJECT "${RPG_STREAMS_SOURCE}")
  rpg_configure_target(rpg_streams)
  set_target_properties(rpg_streams PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  target_link_libraries(${target} PRIVATE rpg_streams)
  target_link_options(${target} PRIVATE ${RPG_STREAMS_OPTION})
endfunction()

# Linking to a shared Lua would not do: its symbols' versions do not stop a LuaJIT host's from
# taking their place.
function(rpg_add_shared_library)
  get_target_property(lua_file rpg_dependency::lua RPG_FILE)
  set(is_archive OFF)
  if(lua_file MATCHES "\\${CMAKE_STATIC_LIBRARY_SUFFIX}$")
    set(is_archive ON)
  elseif(lua_file AND RPG_SELF_CONTAINED)
    message(FATAL_ERROR "RPG_SELF_CONTAINED needs a static lua, but RPG_LUA_LIBRARY is "
      "${lua_file}. Set it to a static library, or remove it from the cache with -URPG_LUA_LIBRARY.")
  endif()

  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND is_archive)
    set(needs_streams ON)
    try_compile(fits "${PROJECT_BINARY_DIR}" "${RPG_STREAMS_SOURCE}"
      COMPILE_DEFINITIONS -fPIC -fvisibility=hidden
      LINK_OPTIONS -shared -Wl,--exclude-libs,ALL,-z,text,-u,luaL_openlibs ${RPG_STREAMS_OPTION}
      LINK_LIBRARIES "${lua_file}")
    if(NOT fits)
      set(severity WARNING)
      if(RPG_SELF_CONTAINED)
        set(severity FATAL_ERROR)
      endif()
      message(${severity} "The shared library cannot be built, since ${lua_file} is not "
        "position-independent. Name one that is in RPG_LUA_LIBRARY, or use -DRPG_FETCH=ALL.")
      return()
    endif()
  endif()

  rpg_add_whole_library(rpg_shared SHARED "")
  add_library(rpg::shared ALIAS rpg_shared)
  set_target_properties(rpg_shared PROPERTIES EXPORT_NAME shared VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_link_libraries(rpg_shared PRIVATE rpg_dependency::lua)
  target_include_directories(rpg_shared INTERFACE "$<BUILD_INTERFACE:${RPG_HEADER_FOLDERS}>")
  if(needs_streams)
    rpg_wrap_streams(rpg_shared)
  endif()
endfunction()

function(rpg_add_lua_module)
  get_target_property(lua_file rpg_dependency::lua RPG_FILE)
  if(WIN32 AND NOT RPG_LUA_TARGET AND (NOT lua_file OR RPG_STATIC_LUA))
    message(STATUS "The Lua module is left out: on Windows it must link to its host's Lua DLL.")
    return()
  endif()

  # `require "rpg.a.b"` looks in rpg.so for luaopen_rpg_a_b, and so works before `require "rpg"`.
  file(GLOB_RECURSE openers RELATIVE "${PROJECT_SOURCE_DIR}/scripts" CONFIGURE_DEPENDS
    "${PROJECT_SOURCE_DIR}/scripts/rpg/*.lua")
  list(TRANSFORM openers REPLACE "^(.*)\\.lua$" "luaopen_\\1")
  list(TRANSFORM openers REPLACE "/" "_")
  list(TRANSFORM openers REPLACE "^.+$" "OPENER(\\0)" OUTPUT_VARIABLE definitions)
  list(JOIN definitions "\n" definitions)
  configure_file(cmake/openers.c.in module/openers.c @ONLY)

  list(APPEND openers luaopen_rpg)
  rpg_add_whole_library(rpg_module MODULE "${openers}")
  target_sources(rpg_module PRIVATE "${PROJECT_BINARY_DIR}/module/openers.c")
  target_include_directories(rpg_module PRIVATE ${RPG_HEADER_FOLDERS} bindings/runtime/src)
  set_target_properties(rpg_module PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/module"
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/module")
  if(WIN32)
    target_link_libraries(rpg_module PRIVATE rpg_dependency::lua)
  elseif(APPLE)
    target_link_options(rpg_module PRIVATE LINKER:-undefined,dynamic_lookup)
  endif()
endfunction()

if(RPG_BUILD_SHARED)
  rpg_add_shared_library()
endif()
if(RPG_BUILD_MODULE)
  rpg_add_lua_module()
endif()
