#include "worker.hpp"

#include <csignal>
#include <system_error>
#include <utility>

#include <pthread.h>

namespace reins::can {

void Worker::start(std::function<void()> check) {
  check_ = std::move(check);
  thread_ = std::thread([this] {
    pthread_setname_np(pthread_self(), "reins-can-link");
    // A log may be a pipe whose reader has gone.
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
    check_now();
    io_.run();
  });
}

void Worker::stop() {
  io_.stop();
  if (thread_.joinable()) {
    thread_.join();
  }
}

void Worker::check_now() {
  check_();
  timer_.expires_after(check_period);
  timer_.async_wait([this](const ErrorCode& /*never_cancelled*/) { check_now(); });
}

Duration wall_time() { return std::chrono::system_clock::now().time_since_epoch(); }

std::string error_text(int number) { return std::generic_category().message(number); }

}  // namespace reins::can
