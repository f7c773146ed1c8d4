# A project of its own, so that the libraries in Gazebo's prefix cannot take the place of those Reins uses.
cmake_minimum_required(VERSION 3.22)
project(reins_gazebo_bridge LANGUAGES C CXX)

set(REINS_BUILD "" CACHE PATH "The build folder of Reins")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${REINS_BUILD}/bin)

find_package(gz-transport REQUIRED)
find_package(gz-msgs REQUIRED)
find_program(GZ gz REQUIRED)

add_executable(reins-gazebo-bridge main.cpp)
target_compile_options(reins-gazebo-bridge PRIVATE -O1 -Wall -Wextra -Wno-missing-field-initializers)
target_include_directories(reins-gazebo-bridge PRIVATE ${REINS_BUILD}/include/runtime)
# Gazebo may need the newer libstdc++ that lies beside it.
target_link_directories(reins-gazebo-bridge PRIVATE ${gz-transport_DIR}/../..)
target_link_libraries(reins-gazebo-bridge PRIVATE
  ${REINS_BUILD}/lib/libreins_gazebo.so gz-transport::gz-transport gz-msgs::gz-msgs)

cmake_path(GET GZ PARENT_PATH GZ_FOLDER)
configure_file(reins-gazebo.in ${REINS_BUILD}/bin/reins-gazebo @ONLY)
