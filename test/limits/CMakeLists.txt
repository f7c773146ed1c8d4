reins_add_python_test(isolated limits_test.py)
