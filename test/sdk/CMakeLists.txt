foreach(misbehaviour throws crashes hangs)
  add_library(plugin_that_${misbehaviour} MODULE misbehaving.cpp)
  set_target_properties(plugin_that_${misbehaviour} PROPERTIES
    PREFIX "" UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(plugin_that_${misbehaviour} PRIVATE MISBEHAVIOUR=${misbehaviour})
  target_link_libraries(plugin_that_${misbehaviour} PRIVATE reins_runtime)
endforeach()

reins_add_python_test(isolated swap_test.py)
reins_add_python_test(isolated sdk_test.py)
reins_add_python_test(isolated service_test.py)
