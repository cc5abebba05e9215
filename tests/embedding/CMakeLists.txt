foreach(example game netcode luajit)
  add_subdirectory("${PROJECT_SOURCE_DIR}/examples/${example}" "${PROJECT_BINARY_DIR}/examples/${example}")
endforeach()
