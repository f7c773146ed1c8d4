#include <cstdio>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include <reins/runtime/admin/socket.hpp>
#include <reins/runtime/plugin/loader.hpp>

#include "layout.hpp"
#include "terminal.hpp"

namespace reins::cli {
namespace {

std::string echo_text(const Json& sample) {
  const auto skipped = sample.at("skipped").to_number<std::uint64_t>();
  return fmt::format("{:9.3f}  {}{}\n", sample.at("t").to_number<double>(), inline_text(sample.at("message")),
                     skipped > 0 ? fmt::format("  ({} skipped)", skipped) : "");
}

std::string text_for(const std::string& verb, const Json& result, Format format) {
  if (format == Format::json) {
    return to_text(result) + '\n';
  }
  return verb == "why" ? why_text(result) : verb == "echo" ? echo_text(result) : block_text(result);
}

}  // namespace

int run_command(const SocketPath& socket, const std::vector<std::string>& words, Format format,
                const Cancelled& cancelled) {
  int status = 0;
  const auto print = [&](const Json& reply) {
    if (const Json* error = find_field(reply, "error")) {
      fmt::print(stderr, "reins: {}\n", inline_text(*error));
    } else {
      fmt::print("{}", text_for(words.front(), reply.at("result"), format));
      std::fflush(stdout);
    }
    status = reply.at("status").to_number<int>();
  };
  if (words.front() == "echo") {
    follow_runtime(socket, words, print, cancelled);
  } else if (words.front() == "swap" && words.size() == 2 && is_plugin_path(words[1])) {
    print(ask_runtime(socket, {"swap", std::filesystem::absolute(words[1])}));  // It runs in another folder.
  } else {
    print(ask_runtime(socket, words));
  }
  return status;
}

}  // namespace reins::cli
