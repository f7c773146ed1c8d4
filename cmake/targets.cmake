include(${CMAKE_CURRENT_LIST_DIR}/plugin.cmake)

# Adds every folder below FOLDER that has a CMakeLists.txt.
function(reins_add_subdirectories folder)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH subdirectory)
    add_subdirectory(${subdirectory})
  endforeach()
endfunction()

# Adds the vehicles that REINS_VEHICLES names.
function(reins_add_chosen_vehicles)
  if(REINS_VEHICLES STREQUAL all)
    reins_add_subdirectories(vehicles)
    return()
  endif()
  if(REINS_TESTS)
    message(FATAL_ERROR "The tests need every vehicle: give -DREINS_VEHICLES=all or -DREINS_TESTS=OFF")
  endif()
  file(GLOB known RELATIVE ${PROJECT_SOURCE_DIR}/vehicles ${PROJECT_SOURCE_DIR}/vehicles/*)
  string(REGEX MATCHALL "[^;, ]+" chosen "${REINS_VEHICLES}")
  list(REMOVE_DUPLICATES chosen)
  foreach(vehicle IN LISTS chosen)
    if(NOT vehicle IN_LIST known)
      list(JOIN known ", " names)
      message(FATAL_ERROR "REINS_VEHICLES: there is no vehicle '${vehicle}', only ${names}")
    endif()
    add_subdirectory(vehicles/${vehicle})
  endforeach()
endfunction()

# Puts TARGET in the SDK as reins::FOLDER. Those who link it, and nobody else, can include the current folder
# as <reins/FOLDER/...>.
function(reins_export_headers target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(root ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${root}/reins)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/reins/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
  target_compile_features(${target} INTERFACE cxx_std_20)

  add_library(reins::${folder} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${folder})
  install(TARGETS ${target} EXPORT reinsTargets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
  install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DESTINATION include/reins FILES_MATCHING PATTERN *.hpp)
endfunction()

# Calls within the shared library TARGET go straight to their function, and can be inlined.
function(reins_bind_calls_within target)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden -fno-plt)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
endfunction()
