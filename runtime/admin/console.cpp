#include <algorithm>
#include <array>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include <reins/runtime/admin/console.hpp>
#include <reins/runtime/admin/views.hpp>
#include <reins/runtime/base/error.hpp>
#include <reins/runtime/host/runtime.hpp>

namespace reins {
namespace {

struct View {
  std::string_view verb;
  std::string_view operand;
  Json (*make)(Runtime& runtime, const Console::Words& words);
};

constexpr std::array built_in{
    View{"status", "", [](Runtime& runtime, const Console::Words&) { return views::status(runtime); }},
    View{"actors", "", [](Runtime& runtime, const Console::Words&) { return views::actors(runtime); }},
    View{"inspect", "NAME",
         [](Runtime& runtime, const Console::Words& words) { return views::inspect(runtime, words[1]); }},
    View{"events", "", [](Runtime& runtime, const Console::Words&) { return views::events(runtime); }},
};

}  // namespace

Console::Console(Runtime& runtime) : stage_(runtime.stage()) {}

void Console::execute(const Words& words, const Reply& reply) const {
  const Stage::Held runtime = stage_->hold();
  try {
    check_verb(words.empty() ? "" : words.front());
    if (const auto* view = std::ranges::find(built_in, words.front(), &View::verb); view != built_in.end()) {
      if (words.size() != (view->operand.empty() ? 1 : 2)) {
        throw BadInput(fmt::format("usage: {} {}", view->verb, view->operand));
      }
      reply({{"status", 0}, {"result", view->make(*runtime, words)}});
      return;
    }
  } catch (const BadInput& error) {
    reply({{"status", 2}, {"error", error.what()}});
    return;
  }
  const auto answer = [reply](const Answer& given) {
    reply({{"status", given.ok ? 0 : 1}, {"result", {{"ok", given.ok}, {"text", given.text}}}});
  };
  const auto call =
      std::make_shared<const CommandCall>(CommandCall{{words.begin() + 1, words.end()}, answer});
  for (const Command& command : runtime->commands()) {
    if (command.verb == words.front()) {
      command.input->post({call, runtime->clock().now()});
    }
  }
}

void Console::check_verb(const std::string& verb) const {
  const Stage::Held runtime = stage_->hold();
  std::vector<std::string> verbs;
  verbs.reserve(built_in.size());
  for (const View& view : built_in) {
    verbs.emplace_back(view.verb);
  }
  for (const Command& command : runtime->commands()) {
    if (std::ranges::count(verbs, command.verb) == 0) {
      verbs.push_back(command.verb);
    }
  }
  if (std::ranges::count(verbs, verb) == 0) {
    throw BadInput(fmt::format("this vehicle has no verb '{}'; it has {}", verb, fmt::join(verbs, ", ")));
  }
}

}  // namespace reins
