# Installs the copyright notices of the code that is compiled or embedded into what is installed.
# Each is the dependency's own file, from the copy that the build used.

# rpg_install_notice(NAME FILES path... [IN folder] [PACKAGES system-package...])
# FILES are where the notice may be in the dependency's source: the fetched one, or else
# IN, which defaults to RPG_<NAME>_INCLUDE_DIR. PACKAGES are the system's names for the dependency,
# whose notices lie under the same prefix. The cache entry RPG_<NAME>_NOTICE overrides both.
function(rpg_install_notice name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "IN" "FILES;PACKAGES")
  string(TOUPPER "RPG_${name}" prefix)
  set(${prefix}_NOTICE "" CACHE FILEPATH "The copyright notice of ${name}, if it is not found")
  get_property(folder GLOBAL PROPERTY RPG_FETCHED_${name})
  if(folder)
    set(arg_PACKAGES "")
  elseif(arg_IN)
    set(folder "${arg_IN}")
  elseif(${prefix}_TARGET)
    if(NOT ${prefix}_NOTICE)
      return() # the host has brought this copy, and its notice with it
    endif()
  else()
    set(folder "${${prefix}_INCLUDE_DIR}")
  endif()

  set(places "")
  foreach(up .. ../.. ../../..)
    foreach(package IN LISTS arg_PACKAGES)
      list(APPEND places "${up}/share/doc/${package}/copyright" "${up}/share/${package}/copyright")
      foreach(file IN LISTS arg_FILES)
        list(APPEND places "${up}/share/licenses/${package}/${file}")
      endforeach()
    endforeach()
  endforeach()
  list(PREPEND places ${arg_FILES})
  list(TRANSFORM places PREPEND "${folder}/")
  if(${prefix}_NOTICE)
    set(places "${${prefix}_NOTICE}")
  endif()

  foreach(place IN LISTS places)
    if(EXISTS "${place}")
      file(REAL_PATH "${place}" place) # a package's notice is often a link to another's
      install(FILES "${place}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/notices" RENAME ${name}.txt)
      return()
    endif()
  endforeach()
  # A package is for others, so it must have every notice. A plain installation may go without.
  set(problem "Cannot find the copyright notice of ${name}. Set ${prefix}_NOTICE to its file.")
  message(WARNING "${problem} Until then, no package can be made.")
  set_property(GLOBAL APPEND PROPERTY RPG_MISSING_NOTICES "${problem}")
endfunction()

# Lua has no file for its notice but the end of its header.
rpg_install_notice(lua FILES src/lua.h lua.h)
if(TARGET rpg_dependency::jansson)
  rpg_install_notice(jansson FILES LICENSE PACKAGES libjansson-dev jansson)
endif()
rpg_install_notice(xxhash FILES LICENSE PACKAGES libxxhash-dev xxhash)
if(TARGET rpgrun AND EXISTS "${RPG_LUAUNIT_DIR}/luaunit.lua")
  rpg_install_notice(luaunit FILES LICENSE.txt IN "${RPG_LUAUNIT_DIR}" PACKAGES lua-unit luaunit)
endif()
if(TARGET rpg_workbench)
  rpg_install_notice(mithril FILES LICENSE IN "${RPG_MITHRIL_DIR}" PACKAGES node-mithril)
endif()

get_property(problems GLOBAL PROPERTY RPG_MISSING_NOTICES)
if(problems AND PROJECT_IS_TOP_LEVEL)
  list(JOIN problems " " problems)
  set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_BINARY_DIR}/package/RefusePackage.cmake")
  file(WRITE "${CPACK_PRE_BUILD_SCRIPTS}" "message(FATAL_ERROR \"${problems}\")\n")
endif()
