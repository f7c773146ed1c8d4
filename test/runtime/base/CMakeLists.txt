reins_add_test(test_base)
