# `cmake --install`, the files for find_package and pkg-config, and CPack's archive and .deb.
# All that is installed finds the rest by relative paths, so the tree can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(RPG_MODULE_INSTALL_DIR lib/lua/5.4 CACHE STRING "Where the Lua module is installed")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/rpg")
set(generated "${PROJECT_BINARY_DIR}/package")

# ---- Libraries, headers, the program and what scripters read ----

foreach(target ${RPG_LAYERS} rpg_shared rpg_workbench rpgrun)
  if(TARGET ${target})
    install(TARGETS ${target} EXPORT rpg INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endforeach()
if(TARGET rpg_module)
  install(TARGETS rpg_module LIBRARY DESTINATION "${RPG_MODULE_INSTALL_DIR}")
endif()
foreach(folder IN LISTS RPG_HEADER_FOLDERS)
  install(DIRECTORY "${folder}/rpg" TYPE INCLUDE PATTERN internal EXCLUDE)
endforeach()
if(TARGET rpg_workbench)
  install(DIRECTORY bindings/rpgrun/include/rpg TYPE INCLUDE PATTERN internal EXCLUDE)
endif()
install(DIRECTORY scripts DESTINATION "${CMAKE_INSTALL_DATADIR}/rpg")
# The manual and what it links to, laid out as they are here.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)
install(DIRECTORY tests/samples DESTINATION "${CMAKE_INSTALL_DOCDIR}/tests")
include(cmake/Notices.cmake)

# ---- What the static libraries link to: a fetched copy goes with them, out of the system's way ----

set(fetched_libraries "${CMAKE_INSTALL_LIBDIR}/rpg")
set(fetched_headers "${CMAKE_INSTALL_INCLUDEDIR}/rpg/dependencies")
set(fetched "")
set(linked lua iconv)
if(TARGET rpg_workbench)
  list(APPEND linked jansson)
endif()
foreach(name IN LISTS linked)
  get_target_property(file rpg_dependency::${name} RPG_FILE)
  if(TARGET rpg_fetched_${name})
    list(APPEND fetched ${name})
    set(file "${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX}")
    install(FILES $<TARGET_FILE:rpg_fetched_${name}> DESTINATION "${fetched_libraries}"
      RENAME "${file}")
    set(${name}_flag " \${libdir}/rpg/${file}")
  elseif(file)
    cmake_path(GET file STEM LAST_ONLY stem)
    string(REGEX REPLACE "^lib|\\.dll$" "" stem "${stem}")
    set(${name}_flag " -l${stem}")
  endif()
endforeach()
set(static_flags
  "-lrpg_runtime -lrpg_sheets -lrpg_lua -lrpg_sandbox -lrpg_engine${lua_flag}${iconv_flag}")
get_property(headers GLOBAL PROPERTY RPG_FETCHED_HEADERS)
install(FILES ${headers} DESTINATION "${fetched_headers}")
if(UNIX)
  list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE loader_flags)
  string(APPEND static_flags " -lm" ${loader_flags})
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  string(APPEND static_flags " -lpthread")
endif()

# ---- find_package ----

install(EXPORT rpg NAMESPACE rpg:: FILE rpgTargets.cmake DESTINATION "${package_folder}")
configure_package_config_file(cmake/rpgConfig.cmake.in "${generated}/rpgConfig.cmake"
  INSTALL_DESTINATION "${package_folder}" PATH_VARS fetched_libraries fetched_headers)
write_basic_package_version_file("${generated}/rpgConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES "${generated}/rpgConfig.cmake" "${generated}/rpgConfigVersion.cmake"
  cmake/Dependencies.cmake DESTINATION "${package_folder}")

# ---- pkg-config ----

function(rpg_install_pkg_config name link_flags)
  file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/rpg.pc.in "${generated}/${name}.pc" @ONLY)
  install(FILES "${generated}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

rpg_install_pkg_config(rpg-static "${static_flags}")
if(TARGET rpg_workbench)
  rpg_install_pkg_config(rpg-workbench
    "-lrpg_workbench -lcivetweb${jansson_flag} -pthread ${static_flags}")
endif()
if(TARGET rpg_shared)
  rpg_install_pkg_config(rpg -lrpg)
else()
  rpg_install_pkg_config(rpg "${static_flags}")
endif()

# ---- CPack ----

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(EXISTS /etc/debian_version)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_VENDOR "The rpg project")
  if(NOT CPACK_PACKAGE_CONTACT)
    set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
  endif()
  set(CPACK_PACKAGE_DESCRIPTION
    "The rpgrun command, the C libraries with their headers, and the module for Lua 5.4.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "lua5.4, libcivetweb-dev")
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjansson-dev, liblua5.4-dev") # for the static libraries
  include(CPack)
endif()
