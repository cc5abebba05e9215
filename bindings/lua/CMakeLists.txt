rpg_add_layer(lua)
target_link_libraries(rpg_lua PUBLIC rpg::engine PRIVATE rpg_dependency::lua)
