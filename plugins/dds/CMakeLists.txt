find_package(CycloneDDS 0.10 REQUIRED)

reins_add_plugin(dds)
target_link_libraries(dds PRIVATE CycloneDDS::ddsc)
