# Run at build time: writes to OUTPUT the exports of a DLL, which are the rpg_ functions of HEADERS
# and the EXTRA symbols.

set(exports "EXPORTS\n")
foreach(header IN LISTS HEADERS)
  file(READ "${header}" text)
  string(REGEX MATCHALL "\nRPG_API[^(;]*[ *\n]rpg_[a-z0-9_]+\\(" declarations "${text}")
  foreach(declaration IN LISTS declarations)
    string(REGEX MATCH "(rpg_[a-z0-9_]+)\\($" name "${declaration}")
    string(APPEND exports "  ${CMAKE_MATCH_1}\n")
  endforeach()
endforeach()
list(JOIN EXTRA "\n  " extra)
file(WRITE "${OUTPUT}" "${exports}  ${extra}\n")
