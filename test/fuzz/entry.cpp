// libFuzzer's entry points.

#include <fstream>

#include <reins/runtime/base/error.hpp>

#include "fuzz.hpp"

std::filesystem::path reins::fuzz::saved(const std::string& name, std::string_view bytes) {
  std::filesystem::remove(name);  // Overwriting makes some file systems wait for the disk.
  std::ofstream(name, std::ios::binary) << bytes;
  return name;
}

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  int number = 0;
  for (const std::string& seed : reins::fuzz::seeds()) {
    reins::fuzz::saved(std::string(**arguments) + ".corpus/seed" + std::to_string(++number), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    reins::fuzz::take({data, size});
  } catch (const reins::BadInput&) {
    return 0;
  }
  return 0;
}
