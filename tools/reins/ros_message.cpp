#include "ros_message.hpp"

#include <algorithm>
#include <charconv>

#include <boost/json/value.hpp>
#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

namespace reins::cli {
namespace {

/// Bounds what aliases can expand to. The walk follows the type, which bounds the nesting.
constexpr int max_message_values = 100'000;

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
Json yaml_to_json(const YAML::Node& node, const ros::Shape* shape, int& budget) {
  if (--budget < 0) {
    throw BadInput(fmt::format("the message has more than {} values", max_message_values));
  }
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
  int budget = max_message_values;
  const std::vector<YAML::Node> documents = YAML::LoadAll(text);
  if (documents.size() != 1) {
    throw BadInput("the message must be one YAML or JSON value, such as '{data: true}'");
  }
  return type.from_json(yaml_to_json(documents[0], type.shape, budget));
} catch (const YAML::Exception& error) {
  throw BadInput(fmt::format("the message is not YAML or JSON: {} at line {}, column {}", error.msg,
                             error.mark.line + 1, error.mark.column + 1));
}

std::string show_message(const ros::Type* type, std::span<const std::uint8_t> cdr) {
  std::string line;
  // JSON has escaped the other control characters, but not U+007F to U+009F.
  for (const char letter : to_text(type != nullptr ? type->to_json(cdr) : Json{{"cdr", to_hex(cdr)}})) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool c1_control = line.ends_with('\xC2') && byte >= 0x80 && byte < 0xA0;
    if (c1_control) {
      line.pop_back();
    }
    line += c1_control || byte == 0x7F ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
  }
  return line;
}

}  // namespace reins::cli
