# cmake -DOUTPUT=FILE -P embed.cmake: writes the definition of page_file().
file(GLOB names RELATIVE ${CMAKE_CURRENT_LIST_DIR}/page ${CMAKE_CURRENT_LIST_DIR}/page/*)
foreach(name IN LISTS names)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/page/${name} text)
  string(APPEND files "{\"${name}\", R\"page(${text})page\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <map>
#include <string_view>
namespace reins::cli {
const std::map<std::string_view, std::string_view> files{${files}};
std::string_view page_file(std::string_view name) { return files.contains(name) ? files.at(name) : \"\"; }
}
")
