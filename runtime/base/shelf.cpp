#include <utility>

#include <reins/runtime/base/shelf.hpp>

namespace reins {
namespace {

thread_local FileShelf* standing_shelf = nullptr;

std::string shelf_name(const std::filesystem::path& path) {
  return std::filesystem::absolute(path).lexically_normal();
}

}  // namespace

FileShelf::FileShelf(Files files) : files_(std::move(files)), outer_(std::exchange(standing_shelf, this)) {}

FileShelf::~FileShelf() { standing_shelf = outer_; }

const std::string* FileShelf::find(const std::filesystem::path& path) {
  if (standing_shelf == nullptr || path.empty()) {
    return nullptr;
  }
  const auto found = standing_shelf->files_.find(shelf_name(path));
  return found == standing_shelf->files_.end() ? nullptr : &found->second;
}

void FileShelf::put(const std::filesystem::path& path, const std::string& text) {
  if (standing_shelf != nullptr) {
    standing_shelf->files_.emplace(shelf_name(path), text);
  }
}

}  // namespace reins
