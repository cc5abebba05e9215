# The pinned releases that RPG_FETCH may download. Each rpg_fetch_NAME makes the target
# rpg_fetched_NAME. With FETCHCONTENT_SOURCE_DIR_RPG_<NAME> set, that folder is used instead.

if(NOT RPG_FETCH MATCHES "^(OFF|MISSING|ALL)$")
  message(FATAL_ERROR "RPG_FETCH is '${RPG_FETCH}'; it must be OFF, MISSING or ALL.")
endif()
if(POLICY CMP0135)
  cmake_policy(SET CMP0135 NEW) # unpacked files are as new as the download
endif()

# Sets `result` to the unpacked folder.
function(rpg_download result name url sha256)
  include(FetchContent)
  # Naming a folder that is not there keeps FetchContent from adding the project with its install
  # rules.
  FetchContent_Declare(rpg_${name} URL "${url}" URL_HASH SHA256=${sha256} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(rpg_${name})
  set(${result} "${rpg_${name}_SOURCE_DIR}" PARENT_SCOPE)
  set_property(GLOBAL PROPERTY RPG_FETCHED_${name} "${rpg_${name}_SOURCE_DIR}") # for its notice
endfunction()

function(rpg_fetch_lua)
  rpg_download(source lua https://www.lua.org/ftp/lua-5.4.8.tar.gz
    4f18ddae154e793e46eeab727c59ef1c0c0c2b744e7b94219710d76f530629ae)
  file(GLOB sources "${source}/src/*.c")
  list(FILTER sources EXCLUDE REGEX "/luac?\\.c$")
  add_library(rpg_fetched_lua STATIC ${sources})
  set_target_properties(rpg_fetched_lua PROPERTIES
    POSITION_INDEPENDENT_CODE ON INTERPROCEDURAL_OPTIMIZATION OFF)
  rpg_pin_arithmetic(rpg_fetched_lua)
  target_include_directories(rpg_fetched_lua SYSTEM PUBLIC "${source}/src")
  target_compile_definitions(rpg_fetched_lua PRIVATE $<$<BOOL:${UNIX}>:LUA_USE_POSIX>)
  # As in Lua's own makefile and in Debian, `<=` falls back on `__lt`.
  target_compile_definitions(rpg_fetched_lua PRIVATE LUA_COMPAT_LT_LE)

  # The seed of string hashes, as the runtime pins it in any other Lua. It takes an argument, which
  # CMake's definitions cannot.
  if(NOT MSVC)
    target_compile_options(rpg_fetched_lua PRIVATE "-Dluai_makeseed(L)=0x72706721U")
  endif()
  set_property(GLOBAL APPEND PROPERTY RPG_FETCHED_HEADERS
    "${source}/src/lua.h" "${source}/src/luaconf.h" "${source}/src/lauxlib.h"
    "${source}/src/lualib.h" "${source}/src/lua.hpp")
endfunction()

function(rpg_fetch_jansson)
  rpg_download(source jansson https://github.com/akheron/jansson/archive/v2.14.tar.gz
    c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # these variables override its options
  set(CMAKE_POLICY_VERSION_MINIMUM 3.5) # it asks for a CMake that new ones no longer imitate
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
  foreach(option BUILD_DOCS BUILD_SHARED_LIBS EXAMPLES INSTALL)
    set(JANSSON_${option} OFF)
  endforeach()
  set(JANSSON_WITHOUT_TESTS ON)
  set(headers "${PROJECT_BINARY_DIR}/jansson/include")
  add_subdirectory("${source}" "${PROJECT_BINARY_DIR}/jansson" EXCLUDE_FROM_ALL)
  target_include_directories(jansson SYSTEM INTERFACE "$<BUILD_INTERFACE:${headers}>")
  rpg_pin_arithmetic(jansson)
  add_library(rpg_fetched_jansson ALIAS jansson)
  set_property(GLOBAL APPEND PROPERTY RPG_FETCHED_HEADERS
    "${headers}/jansson.h" "${headers}/jansson_config.h")
endfunction()

function(rpg_fetch_xxhash)
  rpg_download(source xxhash https://github.com/Cyan4973/xxHash/archive/v0.8.3.tar.gz
    aae608dfe8213dfd05d909a57718ef82f30722c392344583d3f39050c7f29a80)
  add_library(rpg_fetched_xxhash INTERFACE)
  target_include_directories(rpg_fetched_xxhash SYSTEM INTERFACE "${source}")
endfunction()

function(rpg_fetch_cmocka)
  rpg_download(source cmocka https://cmocka.org/files/1.1/cmocka-1.1.7.tar.xz
    810570eb0b8d64804331f82b29ff47c790ce9cd6b163e98d47a4807047ecad82)
  # Its own build takes over the packaging settings and the compilation database of ours.
  add_library(rpg_fetched_cmocka STATIC "${source}/src/cmocka.c")
  target_include_directories(rpg_fetched_cmocka SYSTEM PUBLIC "${source}/include")
  target_compile_definitions(rpg_fetched_cmocka
    PRIVATE HAVE_INTTYPES_H HAVE_SIGNAL_H $<$<NOT:$<BOOL:${MSVC}>>:HAVE_STRINGS_H>)
  # Or its header declares a uintptr_t of its own, which is not Emscripten's.
  target_compile_definitions(rpg_fetched_cmocka PUBLIC $<$<BOOL:${EMSCRIPTEN}>:_UINTPTR_T_DEFINED>)
endfunction()

# It is one file of Lua, so this sets `result` to its folder and makes no target.
function(rpg_fetch_luaunit result)
  rpg_download(source luaunit https://github.com/bluebird75/luaunit/archive/LUAUNIT_V3_4.tar.gz
    b8aea5826f09749d149efa8ef1b13f81e6a9fc6abfbe4c1cbf87a558a6d4e8d0)
  set(${result} "${source}" PARENT_SCOPE)
endfunction()
