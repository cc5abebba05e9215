rpg_add_layer(sandbox)
target_link_libraries(rpg_sandbox PUBLIC rpg::engine PRIVATE rpg_dependency::lua rpg_dependency::libc)
