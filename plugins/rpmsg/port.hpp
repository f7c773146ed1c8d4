#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include <sys/socket.h>
#include <sys/un.h>

namespace reins::rpmsg {

/// A character device or a Unix datagram socket that carries short texts, read by a thread of its own.
class Port {
 public:
  struct Handlers {
    /// Returns whether it knew the message.
    std::function<bool(std::string_view)> on_message;
    /// With the cause when the device goes, and with none when it is back.
    std::function<void(const std::string&)> on_trouble;
  };

  /// Throws BadInput if it cannot be opened.
  Port(std::filesystem::path path, bool is_socket, Handlers handlers);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port();

  /// To the device, or to the socket's last sender. It never waits: what cannot be sent is dropped.
  void send(std::string_view text);

 private:
  void bind_socket();
  bool open_device();
  void run(const std::stop_token& stop);
  void receive();
  void split_lines(std::string_view bytes);

  std::filesystem::path path_;
  bool is_socket_;
  Handlers handlers_;
  std::mutex mutex_;  ///< Guards the descriptor and the peer against send().
  int descriptor_ = -1;
  sockaddr_un peer_{};
  socklen_t peer_size_ = 0;
  std::string line_;
  std::jthread thread_;
};

}  // namespace reins::rpmsg
