#include "files.hpp"

#include <cstdlib>
#include <fstream>

#include <reins/runtime/base/paths.hpp>

namespace reins::test {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "reins-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error("cannot create " + name);
  }
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view text) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << text;
  return path_ / name;
}

std::optional<std::filesystem::path> real_data(const std::string& name) {
  const auto folder = environment("REINS_TEST_DATA");
  const auto path = std::filesystem::path(folder.value_or("")) / name;
  return folder && std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
}

}  // namespace reins::test
