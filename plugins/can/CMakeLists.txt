reins_add_plugin(can)
