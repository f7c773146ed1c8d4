reins_add_test(test_ros)
