rpg_find_dependency(sdl2 PACKAGE libsdl2-dev HEADER SDL.h LIBRARIES SDL2 FOLDERS SDL2 OPTIONAL)
rpg_find_dependency(sdl2_gfx PACKAGE libsdl2-gfx-dev HEADER SDL2_gfxPrimitives.h
  LIBRARIES SDL2_gfx FOLDERS SDL2 OPTIONAL)
if(NOT TARGET rpg_dependency::sdl2 OR NOT TARGET rpg_dependency::sdl2_gfx)
  message(STATUS "Skipping examples/game: it needs libsdl2-dev and libsdl2-gfx-dev")
  return()
endif()

add_executable(crypt main.c game.c tuning.c draw.c sprites.c)
rpg_configure_target(crypt)
target_compile_definitions(crypt PRIVATE SDL_MAIN_HANDLED)
target_link_libraries(crypt PRIVATE rpg::runtime rpg_dependency::sdl2_gfx rpg_dependency::sdl2)
if(TARGET rpg::workbench) # a game that ships leaves these two lines out
  target_link_libraries(crypt PRIVATE rpg::workbench)
  target_compile_definitions(crypt PRIVATE CRYPT_HAS_WORKBENCH)
endif()

rpg_add_test(embedding.game "${RPG_BASH}" tests/embedding/game.sh $<TARGET_FILE:crypt>)
