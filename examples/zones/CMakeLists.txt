if(UNIX)
  rpg_find_dependency(sqlite3 PACKAGE libsqlite3-dev HEADER sqlite3.h LIBRARIES sqlite3 OPTIONAL)
endif()
if(NOT TARGET rpg_dependency::sqlite3)
  message(STATUS "Skipping examples/zones: it needs POSIX and libsqlite3-dev")
  return()
endif()

add_executable(zones main.c zone.c store.c patch.c log.c)
rpg_configure_target(zones)
target_compile_definitions(zones PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(zones PRIVATE rpg::runtime rpg_dependency::sqlite3 Threads::Threads)

rpg_add_test(embedding.zones "${RPG_BASH}" tests/embedding/zones.sh $<TARGET_FILE:zones>)
