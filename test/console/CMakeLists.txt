reins_add_test(test_console)
add_dependencies(test_console reins can dds ovcs_mini pacmod3 safety_island)

# These use the program as a person does: through its socket, a terminal and a browser.
foreach(suite ctl terminal web_access page)
  add_test(NAME console/${suite}
    COMMAND ${PROJECT_SOURCE_DIR}/test/rigs/isolated /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py)
  set_tests_properties(console/${suite} PROPERTIES
    ENVIRONMENT REINS_PROGRAM=$<TARGET_FILE:reins> SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
