reins_add_vehicle(pacmod3)
