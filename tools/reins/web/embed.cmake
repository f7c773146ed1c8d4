# cmake -DOUTPUT=FILE -P embed.cmake: writes the definition of page_file().
file(GLOB files RELATIVE ${CMAKE_CURRENT_LIST_DIR}/page ${CMAKE_CURRENT_LIST_DIR}/page/*)
set(code "#include <string_view>\nnamespace reins::cli {\nstd::string_view page_file(std::string_view name) {\n")
foreach(name IN LISTS files)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/page/${name} text)
  string(APPEND code "  if (name == \"${name}\") {\n    return R\"page(${text})page\";\n  }\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  return {};\n}\n}\n")
