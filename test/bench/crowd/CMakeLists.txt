reins_add_plugin(bench_crowd)
# Not beside the shipped vehicles.
set_target_properties(bench_crowd PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
