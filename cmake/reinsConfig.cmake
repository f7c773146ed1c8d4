# What find_package(reins) gives: reins_add_vehicle(), and the targets reins::runtime and reins::actors.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81 CONFIG COMPONENTS json)
find_dependency(fmt)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/reinsTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/plugin.cmake)
