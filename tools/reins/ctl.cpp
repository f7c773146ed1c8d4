#include <algorithm>

#include <boost/json/value.hpp>
#include <fmt/core.h>

#include <reins/runtime/admin/socket.hpp>
#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/text.hpp>

#include "verbs.hpp"

namespace reins::cli {
namespace {

std::string cell_of(const Json& value) {
  if (value.is_double()) {
    return fmt::format("{:.6g}", value.get_double());
  }
  return value.is_null() ? "-"
                         : printable(value.is_string() ? std::string(value.get_string()) : to_text(value));
}

bool is_table(const Json& value) {
  return value.is_array() && !value.get_array().empty() &&
         std::ranges::all_of(value.get_array(), &Json::is_object);
}

void print_table(const boost::json::array& objects, std::size_t indent) {
  std::vector<std::vector<std::string>> rows(objects.size() + 1);
  for (const auto& column : objects.front().get_object()) {
    rows[0].emplace_back(column.key());
    std::size_t width = column.key().size();
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Json* value = objects[i].get_object().if_contains(column.key());
      width = std::max(width, rows[i + 1].emplace_back(value != nullptr ? cell_of(*value) : "-").size());
    }
    for (auto& row : rows) {
      row.back().resize(width + 2, ' ');
    }
  }
  for (const auto& row : rows) {
    std::string line(indent, ' ');
    for (const std::string& cell : row) {
      line += cell;
    }
    fmt::print("{}\n", line.erase(line.find_last_not_of(' ') + 1));
  }
}

void print_for_people(const Json& value, std::size_t indent) {
  if (is_table(value)) {
    print_table(value.get_array(), indent);
  } else if (const auto* object = value.if_object()) {
    for (const auto& member : *object) {
      const bool nested = is_table(member.value()) || member.value().is_object();
      fmt::print("{:{}}{}:{}\n", "", indent, printable(member.key()),
                 nested ? "" : " " + cell_of(member.value()));
      if (nested) {
        print_for_people(member.value(), indent + 2);
      }
    }
  }
}

}  // namespace

void add_ctl(CLI::App& app) {
  struct Arguments {
    std::optional<std::string> socket;
    bool json = false;
    Console::Words words;
  };
  const auto given = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("ctl", "Ask or tell a running vehicle one thing");
  command.add_option("--socket", given->socket, "Needed only if several are running")->type_name("PATH");
  command.add_flag("--json", given->json, "Print JSON, for scripts");
  command
      .add_option("VERB", given->words,
                  "status, actors, inspect NAME, events, stop, reenable or reset-identity")
      ->required();
  on_run(command, [given] {
    const Json reply = ask_runtime(given->socket, given->words);
    if (const Json* error = find_field(reply, "error")) {
      fmt::print(stderr, "reins: {}\n", cell_of(*error));
    } else if (given->json) {
      fmt::print("{}\n", to_text(reply.at("result")));
    } else if (const Json* text = find_field(reply, "result.text")) {
      fmt::print("{}\n", cell_of(*text));
    } else {
      print_for_people(reply.at("result"), 0);
    }
    return reply.at("status").to_number<int>();
  });
}

}  // namespace reins::cli
