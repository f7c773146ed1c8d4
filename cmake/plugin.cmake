# How plugins are built, in this tree and outside it.

# Gives TARGET every source below FOLDER, with one compilation unit per folder in a unity build.
function(reins_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "(^|/)CMakeFiles/")  # Of a build folder below it.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(name IN LISTS sources)
    set(source ${folder}/${name})
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(GET parent FILENAME group)
    target_sources(${target} PRIVATE ${source})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# reins_add_plugin(NAME [SOURCE...]): NAME.so, by default from every source below the current folder.
function(reins_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  if(NOT ARGN)
    reins_sources(${name} ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  # Without hidden symbols and -fno-gnu-unique, a plugin cannot be unloaded.
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  target_link_options(${name} PRIVATE LINKER:--no-undefined)
  target_link_libraries(${name} PRIVATE reins::runtime)

  if(REINS_PLUGIN_DIRECTORY)  # In Reins's own tree.
    set_target_properties(${name} PROPERTIES
      LIBRARY_OUTPUT_DIRECTORY ${REINS_PLUGIN_DIRECTORY}
      INSTALL_RPATH $ORIGIN/..)
    install(TARGETS ${name} DESTINATION lib/reins)
  endif()
endfunction()

# The same for a vehicle, which may use the shipped actors.
function(reins_add_vehicle name)
  reins_add_plugin(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE reins::actors)
endfunction()
