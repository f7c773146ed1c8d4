# An installed zenoh-c comes first. REINS_ZENOH_DOWNLOAD is where tools/lib/zenoh.sh put one.
find_package(zenohc 1.7 QUIET PATHS ${REINS_ZENOH_DOWNLOAD})
if(NOT zenohc_FOUND OR NOT ZENOHC_BUILD_WITH_UNSTABLE_API)
  unset(zenohc_DIR CACHE)
  set(REINS_HAS_ZENOH OFF CACHE INTERNAL "")
  return()
endif()
set(REINS_HAS_ZENOH ON CACHE INTERNAL "")
find_library(XXHASH xxhash REQUIRED)

reins_add_plugin(zenoh)
target_link_libraries(zenoh PRIVATE zenohc::lib ${XXHASH})
# Zenoh's threads outlive its sessions, so its code must stay loaded.
target_link_options(zenoh PRIVATE LINKER:-z,nodelete)

# No system package has zenoh-c, so an installation brings it along.
install(FILES $<TARGET_FILE:zenohc::shared> DESTINATION lib/reins/zenoh)
install(DIRECTORY ${zenohc_DIR}/../../../licenses/ DESTINATION share/doc/reins/zenoh-c OPTIONAL)
set_property(TARGET zenoh APPEND PROPERTY INSTALL_RPATH $ORIGIN/zenoh)
