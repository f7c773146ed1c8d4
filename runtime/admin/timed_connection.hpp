#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <boost/asio/steady_timer.hpp>

#include <reins/runtime/base/time.hpp>

namespace reins {

/// A client of the admin socket or the web server, each of whose steps has a time limit.
template <class Self, class Socket>
class TimedConnection : public std::enable_shared_from_this<Self> {
 public:
  explicit TimedConnection(Socket socket) : socket_(std::move(socket)) {}

  void drop() {
    boost::system::error_code ignored;
    socket_.close(ignored);
    timer_.cancel();
  }

 protected:
  Socket& socket() { return socket_; }

  /// Replaces what was set before, even if that is due already.
  void after(Duration delay, void (Self::*then)()) {
    timer_.expires_after(delay);
    timer_.async_wait([this, self = this->shared_from_this(), then,
                       due = timer_.expiry()](boost::system::error_code cancelled) {
      if (!cancelled && due == timer_.expiry() && socket_.is_open()) {
        std::invoke(then, self);
      }
    });
  }

 private:
  Socket socket_;
  boost::asio::steady_timer timer_{socket_.get_executor()};
};

/// Hands each new socket to `take`. After a failure it pauses, since running out of descriptors lasts a
/// while.
template <class Acceptor>
void keep_accepting(Acceptor& acceptor, std::function<void(typename Acceptor::protocol_type::socket)> take) {
  acceptor.async_accept(
      [&acceptor, take](boost::system::error_code error, typename Acceptor::protocol_type::socket socket) {
        if (!error) {
          take(std::move(socket));
        }
        const auto pause =
            std::make_shared<boost::asio::steady_timer>(acceptor.get_executor(), error ? 100ms : 0ms);
        pause->async_wait(
            [&acceptor, take, pause](boost::system::error_code) { keep_accepting(acceptor, take); });
      });
}

}  // namespace reins
