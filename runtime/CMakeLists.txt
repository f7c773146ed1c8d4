find_package(tomlplusplus REQUIRED)
find_package(fastcdr REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CAF_CORE caf_core REQUIRED)
find_library(ZSTD zstd REQUIRED)

add_library(reins_runtime SHARED)
reins_sources(reins_runtime ${CMAKE_CURRENT_SOURCE_DIR})
reins_export_headers(reins_runtime)
reins_bind_calls_within(reins_runtime)
target_link_libraries(reins_runtime
  PUBLIC Boost::json fmt::fmt Threads::Threads
  PRIVATE
    ${CAF_CORE}
    ${CMAKE_DL_LIBS}
    ${ZSTD}
    fastcdr
    OpenSSL::Crypto
    spdlog::spdlog
    tomlplusplus::tomlplusplus
    yaml-cpp
    ZLIB::ZLIB)
