reins_add_test(record_test)
