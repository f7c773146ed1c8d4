#include "port.hpp"

#include <array>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <reins/runtime/base/error.hpp>

namespace reins::rpmsg {
namespace {

constexpr int poll_ms = 100;
constexpr std::size_t max_message = 512;

std::string last_error() { return std::generic_category().message(errno); }

}  // namespace

Port::Port(std::filesystem::path path, bool is_socket, Handlers handlers)
    : path_(std::move(path)), is_socket_(is_socket), handlers_(std::move(handlers)) {
  if (is_socket_) {
    bind_socket();
  } else if (!std::filesystem::is_character_file(path_)) {
    throw BadInput(fmt::format("rpmsg.device: {} is no character device", path_.string()));
  } else if (!open_device()) {
    throw BadInput(fmt::format("rpmsg.device: cannot open {}: {}", path_.string(), last_error()));
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Port::~Port() {
  thread_ = {};
  close(descriptor_);
  if (is_socket_) {
    unlink(path_.c_str());
  }
}

void Port::bind_socket() {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path_.string().copy(address.sun_path, sizeof address.sun_path) == sizeof address.sun_path) {
    throw BadInput(
        fmt::format("rpmsg.socket: {} is longer than {} bytes", path_.string(), sizeof address.sun_path - 1));
  }
  const auto* name = reinterpret_cast<const sockaddr*>(&address);
  descriptor_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (std::filesystem::is_socket(path_) && connect(descriptor_, name, sizeof address) != 0 &&
      errno == ECONNREFUSED) {
    unlink(path_.c_str());  // A run that was killed left it.
  }
  if (bind(descriptor_, name, sizeof address) != 0) {
    const std::string why = last_error();
    close(descriptor_);
    throw BadInput(fmt::format("rpmsg.socket: cannot bind {}: {}", path_.string(), why));
  }
}

bool Port::open_device() {
  const int opened = open(path_.c_str(), O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (termios mode{}; opened >= 0 && tcgetattr(opened, &mode) == 0) {
    cfmakeraw(&mode);
    tcsetattr(opened, TCSANOW, &mode);
  }
  const std::lock_guard lock(mutex_);
  descriptor_ = opened;
  return opened >= 0;
}

void Port::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    pollfd wanted{descriptor_, POLLIN};
    if (poll(&wanted, 1, poll_ms) > 0) {
      receive();
    } else if (descriptor_ < 0 && open_device()) {
      handlers_.on_trouble("");
    }
  }
}

void Port::receive() {
  std::array<char, max_message> buffer{};
  std::unique_lock lock(mutex_);
  peer_size_ = sizeof peer_;
  const ssize_t size = is_socket_ ? recvfrom(descriptor_, buffer.data(), buffer.size(), 0,
                                             reinterpret_cast<sockaddr*>(&peer_), &peer_size_)
                                  : read(descriptor_, buffer.data(), buffer.size());
  if (!is_socket_ && (size == 0 || (size < 0 && errno != EAGAIN))) {
    const std::string why = size == 0 ? "it was closed" : last_error();
    close(std::exchange(descriptor_, -1));
    lock.unlock();
    handlers_.on_trouble(why);
    return;
  }
  lock.unlock();
  const std::string_view bytes(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  if (isatty(descriptor_) != 0) {
    split_lines(bytes);
  } else {
    handlers_.on_message(bytes);
  }
}

// A terminal keeps no boundaries. A message needs no newline, so an unfinished line is offered too.
void Port::split_lines(std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == '\n' || byte == '\r') {
      handlers_.on_message(std::exchange(line_, {}));
    } else if (line_.size() < max_message) {
      line_ += byte;
    }
  }
  if (!line_.empty() && handlers_.on_message(line_)) {
    line_.clear();
  }
}

void Port::send(std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (is_socket_) {
    sendto(descriptor_, text.data(), text.size(), MSG_NOSIGNAL, reinterpret_cast<const sockaddr*>(&peer_),
           peer_size_);
  } else {
    std::ignore = write(descriptor_, text.data(), text.size());
  }
}

}  // namespace reins::rpmsg
