#pragma once

#include <functional>
#include <string>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include <reins/runtime/base/time.hpp>

namespace reins::can {

namespace asio = boost::asio;
using ErrorCode = boost::system::error_code;
using SteadyClock = std::chrono::steady_clock;

/// A link's thread. Declare it before what uses its io(), and stop it first thing in the owner's destructor.
class Worker {
 public:
  static constexpr Duration check_period = 100ms;

  Worker() = default;
  ~Worker() { stop(); }

  asio::io_context& io() { return io_; }
  /// Runs `check` on the thread at once and then every `check_period`.
  void start(std::function<void()> check);
  void stop();

 private:
  void check_now();

  asio::io_context io_;
  asio::steady_timer timer_{io_};
  std::function<void()> check_;
  std::thread thread_;
};

/// Since 1970. Safe in a signal handler.
Duration wall_time();

std::string error_text(int number);

}  // namespace reins::can
