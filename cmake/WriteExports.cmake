# Run at build time: writes to OUTPUT the exports of a DLL, or FOR_APPLE of a dylib, which are the
# rpg_ functions of HEADERS and the EXTRA symbols.

set(symbols ${EXTRA})
foreach(header IN LISTS HEADERS)
  file(READ "${header}" text)
  string(REGEX MATCHALL "\nRPG_API[^(;]*[ *\n]rpg_[a-z0-9_]+\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "(rpg_[a-z0-9_]+)\\($" name "${declaration}")
    list(APPEND symbols ${CMAKE_MATCH_1})
  endforeach()
endforeach()
if(FOR_APPLE)
  list(TRANSFORM symbols PREPEND _)
else()
  list(PREPEND symbols EXPORTS)
endif()
list(JOIN symbols "\n" exports)
file(WRITE "${OUTPUT}" "${exports}\n")
