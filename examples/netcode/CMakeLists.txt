add_executable(netcode main.c peer.c)
rpg_configure_target(netcode)
target_link_libraries(netcode PRIVATE rpg::runtime)

rpg_path_for_scripts(program netcode)
rpg_add_test(embedding.netcode "${RPG_BASH}" tests/embedding/netcode.sh "${program}")
