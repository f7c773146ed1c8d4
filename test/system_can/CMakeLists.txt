reins_add_python_test(isolated cantastic_test.py)
reins_add_python_test(isolated python_can_test.py)
reins_add_python_test(with-vcan vcan_test.py)
