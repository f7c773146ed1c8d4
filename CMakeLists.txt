cmake_minimum_required(VERSION 3.22)
project(reins VERSION 0.1.0 LANGUAGES C CXX)

option(REINS_TESTS "Build the tests" OFF)
option(REINS_WERROR "Treat warnings as errors" OFF)

include(cmake/build_settings.cmake)
include(cmake/targets.cmake)

add_subdirectory(runtime)
add_subdirectory(actors)
reins_add_subdirectories(plugins)
reins_add_subdirectories(vehicles)
add_subdirectory(tools)

if(REINS_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
