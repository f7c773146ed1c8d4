find_package(CLI11 REQUIRED)
find_package(yaml-cpp REQUIRED)

add_executable(reins)
reins_sources(reins ${CMAKE_CURRENT_SOURCE_DIR}/reins)
target_compile_definitions(reins PRIVATE REINS_VERSION="${PROJECT_VERSION}")
# A vehicle is loaded from a copy in memory, from where it could not find the actors' library by itself.
target_link_options(reins PRIVATE LINKER:--no-as-needed)
target_link_libraries(reins PRIVATE reins_actors CLI11::CLI11 yaml-cpp)
