#include <atomic>
#include <climits>
#include <stdexcept>
#include <utility>

#include <boost/lockfree/spsc_queue.hpp>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <reins/runtime/can/candump.hpp>

#include "links.hpp"
#include "worker.hpp"

namespace reins::can {
namespace {

// A second of a full 1 Mbit/s bus.
constexpr std::size_t max_unwritten_frames = 16384;

// A disk can stall, so frames reach it through a queue and the worker.
class LogWriter final : public Link {
 public:
  LogWriter(std::filesystem::path file, std::string bus) : file_(std::move(file)), bus_(std::move(bus)) {}

  ~LogWriter() override {
    worker_.stop();
    write_queue();
    close(descriptor_);
  }

  void open(LinkListener& listener, const std::vector<Id>& /*wanted*/) override {
    // Appending keeps an earlier run's log, and lets several buses share one.
    descriptor_ = ::open(file_.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
    if (descriptor_ < 0) {
      throw std::runtime_error(fmt::format("cannot write the log {}: {}", file_.string(), error_text(errno)));
    }
    worker_.start([this, &listener] {
      write_queue();
      if (const std::size_t lost = lost_.exchange(0); lost > 0) {
        const int error = error_.exchange(0);
        listener.report(Severity::warning, "log_failed",
                        fmt::format("{} frames are missing from {}: {}", lost, file_.string(),
                                    error != 0 ? error_text(error) : "it is written too slowly"));
      }
    });
  }

  bool send(const Frame& frame) noexcept override {
    const bool queued = queue_.push({wall_time(), frame});
    lost_ += queued ? 0 : 1;
    return queued;
  }

  void send_last_words(const Frame& frame) noexcept override {
    write_queue();
    write_lines(to_log_line(wall_time(), bus_, frame).view(), 1);
  }

  bool transmits() const noexcept override { return false; }

 private:
  struct Stamped {
    Duration time;
    Frame frame;
  };

  // Safe in a signal handler. Whole lines at a time, so that those of another bus never cut into one.
  void write_queue() noexcept {
    if (writing_.test_and_set()) {
      return;
    }
    std::array<char, PIPE_BUF> block;
    std::size_t size = 0;
    std::size_t lines = 0;
    Stamped next;
    for (std::size_t left = queue_.read_available(); left > 0 && queue_.pop(next); --left) {
      const Line line = to_log_line(next.time, bus_, next.frame);
      if (size + line.view().size() > block.size()) {
        write_lines({block.data(), std::exchange(size, 0)}, std::exchange(lines, 0));
      }
      size += line.view().copy(block.data() + size, block.size() - size);
      ++lines;
    }
    write_lines({block.data(), size}, lines);
    writing_.clear();
  }

  void write_lines(std::string_view text, std::size_t lines) noexcept {
    const ssize_t written = lines == 0 ? 0 : write(descriptor_, text.data(), text.size());
    if (written != std::ssize(text)) {
      error_ = written < 0 ? errno : ENOSPC;
      lost_ += lines;
    }
  }

  const std::filesystem::path file_;
  const std::string bus_;
  Worker worker_;
  int descriptor_ = -1;
  boost::lockfree::spsc_queue<Stamped> queue_{max_unwritten_frames};
  std::atomic_flag writing_;
  std::atomic<std::size_t> lost_ = 0;
  std::atomic<int> error_ = 0;
};

}  // namespace

std::unique_ptr<Link> make_log_writer(std::filesystem::path file, std::string bus) {
  return std::make_unique<LogWriter>(std::move(file), std::move(bus));
}

}  // namespace reins::can
