#include <cstdlib>

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <reins/runtime/base/paths.hpp>

namespace reins {
namespace {

std::filesystem::path library_folder() {
  static const char inside_this_library = 0;
  Dl_info library{};
  dladdr(&inside_this_library, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path();
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Reins never sets a variable.
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::filesystem::path shipped_plugins_folder() { return library_folder() / "reins"; }

std::filesystem::path shipped_config_folder() {
  return std::filesystem::weakly_canonical(library_folder().parent_path() / "share/reins/config");
}

std::filesystem::path runtime_folder() {
  const auto base = environment("XDG_RUNTIME_DIR");
  std::filesystem::path folder = base ? *base + "/reins" : fmt::format("/tmp/reins-{}", geteuid());
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw std::runtime_error(fmt::format("{} must be a folder that only you can use", folder.string()));
  }
  return folder;
}

}  // namespace reins
