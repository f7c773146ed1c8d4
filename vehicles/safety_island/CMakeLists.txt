set(REINS_STOP_DECEL_MPS2 1.5 CACHE STRING "The Safety Island's default supervisor.stop_decel_mps2")
set(REINS_LEGACY_CONTROL_CMD always CACHE STRING "Its default output.legacy_policy: always or stop_only")
if(NOT REINS_STOP_DECEL_MPS2 MATCHES "^[0-9]+(\\.[0-9]+)?$" OR REINS_STOP_DECEL_MPS2 LESS 0.1
   OR REINS_STOP_DECEL_MPS2 GREATER 20)
  message(FATAL_ERROR "REINS_STOP_DECEL_MPS2 must be a number from 0.1 to 20")
endif()
if(NOT REINS_LEGACY_CONTROL_CMD MATCHES "^(always|stop_only)$")
  message(FATAL_ERROR "REINS_LEGACY_CONTROL_CMD must be always or stop_only")
endif()

reins_add_vehicle(safety_island)
target_compile_definitions(safety_island PRIVATE
  REINS_STOP_DECEL_MPS2=${REINS_STOP_DECEL_MPS2}
  REINS_LEGACY_CONTROL_CMD=${REINS_LEGACY_CONTROL_CMD})
