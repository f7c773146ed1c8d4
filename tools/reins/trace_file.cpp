#include "trace_file.hpp"

#include <filesystem>
#include <iostream>

#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>

namespace reins::cli {

void TraceFile::add_option(CLI::App& command, std::optional<std::string>& destination) {
  command
      .add_option("--trace", destination,
                  "Write every frame, message and event as JSON lines; - is standard output")
      ->type_name("FILE");
}

TraceFile::TraceFile(std::optional<std::string> destination, const std::string& input)
    : destination_(std::move(destination)), out_(destination_ == "-" ? std::cout : file_) {
  if (!destination_ || *destination_ == "-") {
    return;
  }
  if (std::error_code absent; std::filesystem::equivalent(input, *destination_, absent)) {
    throw BadInput(fmt::format("the trace would overwrite {}", input));
  }
  file_.open(*destination_);
  if (!file_) {
    throw BadInput(fmt::format("cannot write {}: {}", *destination_, std::generic_category().message(errno)));
  }
}

std::ostream& TraceFile::results() const { return destination_ == "-" ? std::cerr : std::cout; }

void TraceFile::finish() {
  if (destination_ && !out_.flush()) {
    throw std::runtime_error(fmt::format("could not write the whole trace to {}", *destination_));
  }
}

}  // namespace reins::cli
