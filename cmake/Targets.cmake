# How every target of the project is compiled. No flag set here reaches a parent project's targets.

if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_C_COMPILER_LAUNCHER)
  find_program(RPG_CCACHE ccache)
  if(RPG_CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER "${RPG_CCACHE}")
  endif()
endif()

if(RPG_LTO)
  include(CheckIPOSupported)
  if(NOT DEFINED RPG_LTO_WORKS)
    check_ipo_supported(RESULT supported LANGUAGES C)
    set(RPG_LTO_WORKS ${supported} CACHE INTERNAL "Whether link-time optimisation works")
  endif()
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${RPG_LTO_WORKS})
endif()
# GCC can keep machine code beside its intermediate code, so that a test links at once instead of
# optimising the whole engine again.
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(RPG_FAT_OBJECTS ON)
endif()

# On x86, GCC zeroes a struct of a hundred bytes with `rep stos`, which takes longer to start than
# memset takes to finish. Every call of a script makes one.
include(CheckCCompilerFlag)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  check_c_compiler_flag(-mstringop-strategy=libcall RPG_HAS_STRINGOP_STRATEGY)
endif()

# Emscripten's, for a program that Node runs with the machine's own files.
set(RPG_NODE_OPTIONS -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB
  -sSTACK_SIZE=8MB)

# Makes a target round each operation on doubles once, as IEEE 754 has it, so that results do not
# depend on the processor: with no fused multiply-add, and without the x87's longer registers.
include(CheckSymbolExists)
check_symbol_exists(__i386__ "" RPG_IS_I386)
function(rpg_pin_arithmetic target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE
      -ffp-contract=off "$<$<BOOL:${RPG_IS_I386}>:-msse2;-mfpmath=sse>")
  endif()
endfunction()

function(rpg_configure_target target)
  rpg_pin_arithmetic(${target})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${target} PRIVATE RPG_VERSION="${PROJECT_VERSION}")

  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND UNIX)
    # Or stat() and readdir() fail on a file whose size or inode number needs more than 32 bits.
    target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
  endif()

  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
    target_compile_options(${target} PRIVATE /utf-8 /W4 $<$<BOOL:${RPG_WERROR}>:/WX>
      $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>) # or <stdatomic.h> is an error
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wdouble-promotion -Wformat=2
      -Wmissing-prototypes -Wshadow -Wstrict-prototypes -Wundef -Wvla -Wwrite-strings
      $<$<BOOL:${MINGW}>:-Wno-float-conversion> # its isnan and isfinite set the warning off
      $<$<BOOL:${RPG_IS_I386}>:-Wno-psabi> # a note that GCC 11 aligned atomics anew
      $<$<BOOL:${RPG_WERROR}>:-Werror>
      $<$<AND:$<BOOL:${RPG_HAS_STRINGOP_STRATEGY}>,$<NOT:$<CONFIG:Debug>>>:-mstringop-strategy=libcall>
      $<$<BOOL:${RPG_FAT_OBJECTS}>:-ffat-lto-objects>
      $<$<BOOL:${RPG_FUZZ}>:-fsanitize=fuzzer-no-link>)
  endif()

  if(RPG_SANITIZE)
    target_compile_options(${target} PRIVATE
      -fsanitize=${RPG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${RPG_SANITIZE})
  endif()
endfunction()

# Gives a target every C file below the current folder's src/, where private includes start.
function(rpg_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PRIVATE src)
  rpg_configure_target(${target})
endfunction()

# Makes the current folder the library rpg::NAME, with its public headers in include/. Its objects
# go into the shared library and the Lua module as well, so each file is compiled once.
function(rpg_add_layer name)
  add_library(rpg_${name} STATIC)
  add_library(rpg::${name} ALIAS rpg_${name})
  rpg_add_sources(rpg_${name})
  set_target_properties(rpg_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Or public functions could not be inlined into their neighbours.
    target_compile_options(rpg_${name} PRIVATE -fno-semantic-interposition)
  endif()
  target_include_directories(rpg_${name} PUBLIC
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
endfunction()
