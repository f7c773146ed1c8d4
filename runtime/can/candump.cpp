#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/utf8.hpp>
#include <reins/runtime/can/candump.hpp>
#include <reins/runtime/can/words.hpp>

namespace reins::can {
namespace {

[[noreturn]] void refuse_unreadable(const std::string& name) {
  throw BadInput(fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

// A log is read through once before it is played, which a pipe does not allow.
const std::filesystem::path& playable(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    throw BadInput(
        fmt::format("there is no log file {}; a pipe or a device cannot be played", file.string()));
  }
  return file;
}

}  // namespace

LogReader::LogReader(const std::filesystem::path& file)
    : name_(file == "-" ? "standard input" : file.string()),
      descriptor_(file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY | O_CLOEXEC)),
      buffer_(65536) {
  if (descriptor_ < 0) {
    refuse_unreadable(name_);
  }
}

LogReader::~LogReader() { close(descriptor_); }

bool LogReader::drained() const { return unread_.find('\n') == std::string_view::npos; }

void LogReader::refuse(std::string_view why) const {
  throw BadInput(fmt::format("{}:{}: {}", name_, line_, why));
}

std::optional<std::string_view> LogReader::next_line() {
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos && !ended_ && unread_.size() <= max_line_bytes) {
    std::char_traits<char>::move(buffer_.data(), unread_.data(), unread_.size());
    const ssize_t count = TEMP_FAILURE_RETRY(
        read(descriptor_, buffer_.data() + unread_.size(), buffer_.size() - unread_.size()));
    if (count < 0) {
      refuse_unreadable(name_);
    }
    ended_ = count == 0;
    unread_ = {buffer_.data(), unread_.size() + count};
    end = unread_.find('\n');
  }
  if (unread_.empty()) {
    return std::nullopt;
  }
  ++line_;
  std::string_view line = unread_.substr(0, end);
  unread_.remove_prefix(std::min(line.size() + 1, unread_.size()));
  if (line_ == 1 || line.starts_with('\xEF')) {  // Logs that were joined have a mark each.
    line = without_byte_order_mark(line, name_);
  }
  if (line.size() > max_line_bytes) {
    refuse(fmt::format("the line is longer than the limit of {} bytes; lines must end in LF or CRLF",
                       max_line_bytes));
  }
  line = line.substr(0, line.find_last_not_of('\r') + 1);
  if (line.find('\r') != std::string_view::npos) {
    refuse("lines must end in LF or CRLF, not in CR alone");
  }
  return line;
}

std::optional<LogEntry> LogReader::next() {
  while (const auto line = next_line()) {
    const auto* first = std::find_if_not(line->begin(), line->end(), is_blank);
    const bool explains_error = after_error_frame_ && line->starts_with('\t');  // As candump -e does.
    if (first == line->end() || *first == '#' || explains_error) {
      continue;
    }
    try {
      const LogEntry entry = parse_log_line(*line);
      after_error_frame_ = entry.error;
      return entry;
    } catch (const BadInput& error) {
      refuse(error.what());
    }
  }
  return std::nullopt;
}

LogPlayback::LogPlayback(const std::filesystem::path& file, std::optional<std::string> interface)
    : reader_(playable(file)), interface_(std::move(interface)), chosen_(interface_.has_value()) {}

std::optional<LogPlayback::Step> LogPlayback::next() {
  while (const auto entry = reader_.next()) {
    if (!entry->time) {
      reader_.refuse("a log needs times to be played: record it with candump -L");
    }
    const Duration start = start_.emplace(start_.value_or(*entry->time));
    const std::string& interface = interface_ ? *interface_ : interface_.emplace(entry->interface);
    if (entry->interface != interface && !chosen_) {
      reader_.refuse(fmt::format("the log has frames of both {} and {}: choose an interface", interface,
                                 entry->interface));
    }
    if (entry->interface == interface && !entry->error) {
      played_ = true;
      latest_ = std::max(latest_, *entry->time - start);
      return Step{latest_, entry->frame};
    }
  }
  if (!played_) {
    reader_.refuse(fmt::format("the log ends with no frame of {}", interface_.value_or("any interface")));
  }
  return std::nullopt;
}

}  // namespace reins::can
