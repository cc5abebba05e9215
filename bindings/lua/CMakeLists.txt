rpg_add_layer(lua)
target_link_libraries(rpg_lua PUBLIC rpg::sandbox PRIVATE rpg_dependency::lua)
target_include_directories(rpg_lua PRIVATE ../sandbox/src) # for vm/, with which it saves scripts
