#include "ros_message.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>

#include <boost/json/value.hpp>
#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace reins::cli {
namespace {

/// Bounds what aliases can expand to. The walk follows the type, which bounds the nesting.
constexpr std::size_t max_spelt_bytes = 256 << 10;

void spend(std::size_t& budget, const YAML::Node& node) {
  const std::size_t bytes = node.Scalar().size() + 1;
  if (bytes > budget) {
    throw BadInput(
        fmt::format("with its aliases, the message passes the limit of {} bytes", max_spelt_bytes));
  }
  budget -= bytes;
}

// YAML::Load ignores what follows the first value, and LoadAll never returns from a comma there.
bool is_one_document(const std::string& text) {
  using YAML::anchor_t, YAML::Mark;
  using Style = YAML::EmitterStyle::value;
  struct : YAML::EventHandler {
    void OnDocumentStart(const Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const Mark&, anchor_t) override {}
    void OnAlias(const Mark&, anchor_t) override {}
    void OnScalar(const Mark&, const std::string&, anchor_t, const std::string&) override {}
    void OnSequenceStart(const Mark&, const std::string&, anchor_t, Style) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(const Mark&, const std::string&, anchor_t, Style) override {}
    void OnMapEnd() override {}
  } ignore;
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  return parser.HandleNextDocument(ignore) && !parser.HandleNextDocument(ignore);
}

Json yaml_scalar(const YAML::Node& node) {
  const bool quoted = node.Tag() == "!";
  if (bool flag = false; !quoted && YAML::convert<bool>::decode(node, flag)) {
    return flag;
  }
  // yaml-cpp would read a whole number with a leading zero as octal.
  const char* end = node.Scalar().data() + node.Scalar().size();
  if (std::uint64_t whole = 0;
      !quoted && std::from_chars(node.Scalar().data(), end, whole) == std::from_chars_result{end}) {
    return whole;
  }
  if (std::int64_t whole = 0;
      !quoted && std::from_chars(node.Scalar().data(), end, whole) == std::from_chars_result{end}) {
    return whole;
  }
  if (double number = 0; !quoted && YAML::convert<double>::decode(node, number)) {
    return number;
  }
  return Json(node.Scalar());
}

/// YAML leaves open whether `1` is a string, so `shape` decides. What does not fit it is left to from_json.
Json yaml_to_json(const YAML::Node& node, const ros::Shape* shape, std::size_t& budget) {
  spend(budget, node);
  Json json;
  if (node.IsScalar()) {
    json =
        shape != nullptr && shape->kind == ros::Shape::Kind::string ? Json(node.Scalar()) : yaml_scalar(node);
  } else if (node.IsSequence() && shape != nullptr) {
    json.emplace_array();
    for (const YAML::Node& element : node) {
      json.get_array().push_back(yaml_to_json(element, shape->element, budget));
    }
  } else if (node.IsMap() && shape != nullptr) {
    json.emplace_object();
    for (const auto& member : node) {
      spend(budget, member.first);
      const std::string& key = member.first.Scalar();
      const auto field = std::ranges::find(shape->fields, key, &ros::Shape::Field::name);
      const ros::Shape* inner = field == shape->fields.end() ? nullptr : field->shape;
      if (!json.get_object().emplace(key, yaml_to_json(member.second, inner, budget)).second) {
        throw BadInput(fmt::format("the message gives '{}' twice", key));
      }
    }
  }
  return json;
}

}  // namespace

const ros::Type& message_type(const std::string& name) {
  std::vector<std::string> messages = ros::type_names();
  std::erase_if(messages, [](const std::string& known) { return known.find("/msg/") == std::string::npos; });
  if (std::ranges::count(messages, name) == 0) {
    throw BadInput(fmt::format("Reins has no message type '{}'{}", name, did_you_mean(name, messages)));
  }
  return *ros::find_type(name);
}

Bytes parse_message(const ros::Type& type, const std::string& text) try {
  if (!is_one_document(text)) {
    throw BadInput("the message must be one YAML or JSON value, such as '{data: true}'");
  }
  std::size_t budget = max_spelt_bytes;
  return type.from_json(yaml_to_json(YAML::Load(text), type.shape, budget));
} catch (const YAML::DeepRecursion&) {
  throw BadInput("the message is not YAML or JSON of any type: it is nested too deeply");
} catch (const YAML::Exception& error) {
  throw BadInput(fmt::format("the message is not YAML or JSON: {} at line {}, column {}", error.msg,
                             error.mark.line + 1, error.mark.column + 1));
}

std::string show_message(const ros::Type* type, std::span<const std::uint8_t> cdr) {
  return to_text(type != nullptr ? type->to_json(cdr) : Json{{"cdr", to_hex(cdr)}});
}

}  // namespace reins::cli
