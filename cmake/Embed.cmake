# rpg_embed_files(TARGET NAME BASE folder [STRIP_LUA_COMMENTS] [FILES file...])
# Compiles files into TARGET as `const rpg_embedded_file NAME[]` (see rpg/internal/embedded.h), each under
# its path relative to BASE. STRIP_LUA_COMMENTS empties the lines that are only a comment.
function(rpg_embed_files target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "STRIP_LUA_COMMENTS" "BASE" "FILES")
  set(writer "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${name}.c")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DBASE=${arg_BASE}" "-DFILES=${arg_FILES}"
      "-DSTRIP_LUA_COMMENTS=${arg_STRIP_LUA_COMMENTS}" "-DOUTPUT=${output}" -P "${writer}"
    DEPENDS "${writer}" ${arg_FILES}
    COMMENT "Embedding ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
