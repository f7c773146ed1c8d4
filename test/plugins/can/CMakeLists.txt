reins_add_plugin(no_vehicle)
set_target_properties(no_vehicle PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

reins_add_python_test(isolated logs_test.py)
reins_add_python_test(isolated slcan_test.py)
reins_add_python_test(isolated socketcand_test.py)
reins_add_python_test(with-vcan socketcan_test.py)
