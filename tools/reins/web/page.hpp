#pragma once

#include <string_view>

namespace reins::cli {

/// A file of the folder `page`, which the build puts into the program; empty if there is no such file.
std::string_view page_file(std::string_view name);

}  // namespace reins::cli
