reins_add_vehicle(generic)
