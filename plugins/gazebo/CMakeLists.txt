# The bridge's ROS side, which needs no Gazebo. tools/gazebo builds the rest, in program/.
add_library(reins_gazebo SHARED bridge.cpp)
set_target_properties(reins_gazebo PROPERTIES UNITY_BUILD OFF)
target_include_directories(reins_gazebo INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(reins_gazebo PUBLIC reins_runtime)
