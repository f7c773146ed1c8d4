#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/json/parse.hpp>
#include <fmt/format.h>
#include <sys/stat.h>

#include <reins/runtime/admin/socket.hpp>
#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/paths.hpp>

namespace reins {
namespace {

namespace asio = boost::asio;
using Local = asio::local::stream_protocol;
using ErrorCode = boost::system::error_code;

constexpr std::size_t max_request_bytes = 4096;
constexpr std::size_t max_reply_bytes = std::size_t{16} << 20;
constexpr long max_clients = 64;
constexpr Duration answer_limit = 2s;
constexpr Duration client_limit = 5s;

class Client : public std::enable_shared_from_this<Client> {
 public:
  Client(Local::socket socket, std::shared_ptr<const Console> console)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), console_(std::move(console)) {}

  void start() {
    drop_when_slow();
    asio::async_read_until(
        socket_, asio::dynamic_buffer(text_, max_request_bytes), '\n',
        [self = shared_from_this()](ErrorCode error, std::size_t) { self->execute(error); });
  }

 private:
  void execute(ErrorCode error) {
    const Json request = error ? Json() : boost::json::parse(text_, error);
    if (!request.is_array() || !std::ranges::all_of(request.get_array(), &Json::is_string)) {
      answer({{"status", 2},
              {"error",
               fmt::format("send one line of at most {} bytes: a JSON array of words", max_request_bytes)}});
      return;
    }
    Console::Words words;
    for (const Json& word : request.get_array()) {
      words.emplace_back(word.get_string());
    }
    timer_.expires_after(answer_limit);
    timer_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled) {
        self->answer({{"status", 1},
                      {"error", "the actor has the command, but has not answered; see `reins ctl actors`"}});
      }
    });
    console_->execute(words, [weak = weak_from_this()](const Json& reply) {
      if (auto self = weak.lock()) {
        const auto executor = self->timer_.get_executor();
        asio::post(executor, [client = std::move(self), reply] { client->answer(reply); });
      }
    });
  }

  void answer(const Json& reply) {
    if (std::exchange(answered_, true)) {
      return;
    }
    text_ = to_text(reply) + '\n';
    drop_when_slow();
    asio::async_write(socket_, asio::buffer(text_),
                      [self = shared_from_this()](ErrorCode, std::size_t) { self->timer_.cancel(); });
  }

  void drop_when_slow() {
    timer_.expires_after(client_limit);
    timer_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled) {
        self->socket_.close(cancelled);
      }
    });
  }

  Local::socket socket_;
  asio::steady_timer timer_;
  std::shared_ptr<const Console> console_;
  std::string text_;
  bool answered_ = false;
};

Local::endpoint endpoint_at(const std::filesystem::path& path) {
  try {
    return {path.string()};
  } catch (const boost::system::system_error& error) {
    throw BadInput(fmt::format("{} cannot be a socket: {}", path.string(), error.code().message()));
  }
}

bool is_listening(const std::filesystem::path& path) {
  asio::io_context io;
  ErrorCode error;
  Local::socket(io).connect(endpoint_at(path), error);
  return !error;
}

std::filesystem::path find_the_one_runtime() {
  std::vector<std::string> running;
  for (const auto& entry : std::filesystem::directory_iterator(runtime_folder())) {
    if (entry.is_socket() && is_listening(entry.path())) {
      running.push_back(entry.path());
    }
  }
  if (running.empty()) {
    throw std::runtime_error(
        fmt::format("no runtime listens in {}: start one, or give --socket", runtime_folder().string()));
  }
  if (running.size() > 1) {
    throw BadInput(
        fmt::format("several runtimes are running; give --socket one of {}", fmt::join(running, ", ")));
  }
  return running.front();
}

}  // namespace

struct AdminServer::State {
  void accept() {
    acceptor.async_accept([this](ErrorCode error, Local::socket socket) {
      if (!error && console.use_count() <= max_clients) {
        std::make_shared<Client>(std::move(socket), console)->start();
      }
      accept();
    });
  }

  std::filesystem::path path;
  std::shared_ptr<const Console> console;  ///< Each client holds it, which counts them.
  asio::io_context io{1};
  Local::acceptor acceptor{io};
  std::thread thread;
};

AdminServer::AdminServer(const Console& console, const std::filesystem::path& path)
    : state_(std::make_unique<State>()) {
  state_->path = path;
  state_->console = std::make_shared<const Console>(console);
  if (is_listening(path)) {
    throw BadInput(fmt::format("another runtime listens on {}", path.string()));
  }
  if (std::filesystem::is_socket(path)) {
    std::filesystem::remove(path);  // Left by a process that was killed.
  }
  try {
    state_->acceptor.open();
    state_->acceptor.bind(endpoint_at(path));
    chmod(path.c_str(), S_IRUSR | S_IWUSR);  // Before listen(), so nobody else gets in first.
    state_->acceptor.listen();
  } catch (const boost::system::system_error& error) {
    throw BadInput(fmt::format("cannot listen on {}: {}", path.string(), error.code().message()));
  }
  state_->accept();
  state_->thread = std::thread([this] { state_->io.run(); });
}

AdminServer::~AdminServer() {
  state_->io.stop();
  state_->thread.join();
  std::error_code ignored;
  std::filesystem::remove(state_->path, ignored);
}

std::filesystem::path AdminServer::default_path(const std::string& name) {
  return runtime_folder() / fmt::format("{:.32}.{}.sock", name, getpid());
}

Json ask_runtime(const std::optional<std::filesystem::path>& path, const Console::Words& words) {
  const std::filesystem::path where = path ? *path : find_the_one_runtime();
  Json request;
  to_json(request, words);
  asio::io_context io;
  Local::socket socket(io);
  ErrorCode error;
  socket.connect(endpoint_at(where), error);
  if (!error) {
    asio::write(socket, asio::buffer(to_text(request) + '\n'), error);
  }
  std::string reply;
  if (!error) {
    error = asio::error::timed_out;
    asio::async_read_until(socket, asio::dynamic_buffer(reply, max_reply_bytes), '\n',
                           [&](ErrorCode result, std::size_t) { error = result; });
    io.run_for(client_limit);
  }
  if (error) {
    throw std::runtime_error(fmt::format("no runtime answers on {}: {}", where.string(), error.message()));
  }
  return boost::json::parse(reply);
}

}  // namespace reins
