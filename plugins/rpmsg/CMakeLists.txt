reins_add_plugin(rpmsg)
