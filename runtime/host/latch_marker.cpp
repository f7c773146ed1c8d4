#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <reins/runtime/base/paths.hpp>
#include <reins/runtime/base/text.hpp>
#include <reins/runtime/host/latch_marker.hpp>

namespace reins {

LatchMarker::LatchMarker(const std::string& name) {
  const std::string boot = read_file("/proc/sys/kernel/random/boot_id", 64).substr(0, 8);
  const std::string prefix = name + ".latch." + boot + ".";
  std::string path = runtime_folder() / (prefix + "XXXXXX");
  file_ = mkostemp(path.data(), O_CLOEXEC);
  if (file_ < 0 || flock(file_, LOCK_EX) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create " + path);
  }
  path_ = path;

  for (const auto& entry : std::filesystem::directory_iterator(runtime_folder())) {
    if (!entry.path().filename().string().starts_with(prefix)) {
      continue;
    }
    const int other = open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    if (other >= 0 && flock(other, LOCK_EX | LOCK_NB) == 0) {
      inherited_ = true;
      unlink(entry.path().c_str());
    }
    close(other);
  }
}

LatchMarker::~LatchMarker() { close(file_); }

void LatchMarker::clear() const { unlink(path_.c_str()); }

}  // namespace reins
