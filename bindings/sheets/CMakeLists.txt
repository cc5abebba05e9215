rpg_add_layer(sheets)
target_link_libraries(rpg_sheets PUBLIC rpg::engine PRIVATE rpg::lua rpg_dependency::lua rpg_dependency::iconv)
