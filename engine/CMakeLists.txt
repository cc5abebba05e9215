rpg_add_layer(engine)
target_link_libraries(rpg_engine PRIVATE $<BUILD_INTERFACE:rpg_dependency::xxhash> rpg_dependency::libc)
