# Only tools/bench builds these.
add_compile_options(SHELL:-O2)  # CMake would drop a second plain -O2, and leave the tests' -O0 last.
add_subdirectory(crowd EXCLUDE_FROM_ALL)

add_executable(bench_probe EXCLUDE_FROM_ALL)
reins_sources(bench_probe ${CMAKE_CURRENT_SOURCE_DIR}/probe)
target_link_libraries(bench_probe PRIVATE reins_toolkit)
