find_package(CLI11 REQUIRED)
find_package(yaml-cpp REQUIRED)

add_executable(reins)
reins_sources(reins ${CMAKE_CURRENT_SOURCE_DIR}/reins)
target_compile_definitions(reins PRIVATE REINS_VERSION="${PROJECT_VERSION}")
target_link_libraries(reins PRIVATE reins_runtime CLI11::CLI11 yaml-cpp)
