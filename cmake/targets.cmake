# Adds every folder below FOLDER that has a CMakeLists.txt.
function(reins_add_subdirectories folder)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH subdirectory)
    add_subdirectory(${subdirectory})
  endforeach()
endfunction()

# Gives TARGET every source below FOLDER, with one compilation unit per folder.
function(reins_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Lets those who link TARGET, and nobody else, include the current folder as <reins/FOLDER/...>.
function(reins_export_headers target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root}/reins)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/reins/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# A plugin NAME.so from the current folder's sources.
function(reins_add_plugin name)
  add_library(${name} MODULE)
  reins_sources(${name} ${CMAKE_CURRENT_SOURCE_DIR})
  # Without hidden symbols and -fno-gnu-unique, a reloaded plugin silently keeps its old code.
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${REINS_PLUGIN_DIRECTORY}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
  target_link_libraries(${name} PRIVATE reins_runtime)
endfunction()

# A vehicle plugin, which may use the shipped actors.
function(reins_add_vehicle name)
  reins_add_plugin(${name})
  target_link_libraries(${name} PRIVATE reins_actors)
endfunction()
