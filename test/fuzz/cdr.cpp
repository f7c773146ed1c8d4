// The first byte picks one of the registered types, and the rest is its body.

#include <boost/json/parse.hpp>

#include <reins/runtime/ros/type.hpp>

#include "fuzz.hpp"

namespace reins::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> inputs;
  for (const std::string& name : ros::type_names()) {
    const Bytes body = ros::find_type(name)->from_json(boost::json::object());
    inputs.push_back(static_cast<char>(inputs.size()) + std::string(body.begin(), body.end()));
  }
  return inputs;
}

void take(std::string_view input) {
  static const std::vector<std::string> names = ros::type_names();
  if (input.empty()) {
    return;
  }
  const ros::Type& type = *ros::find_type(names[static_cast<std::uint8_t>(input[0]) % names.size()]);
  const Bytes body(input.begin() + 1, input.end());
  const Json fields = type.to_json(body);
  boost::json::parse(to_text(fields));
  try {
    const Bytes again = type.from_json(fields);
    require(to_text(type.to_json(again)) == to_text(fields) && type.from_json(type.to_json(again)) == again);
  } catch (const BadInput&) {
    require(false);  // What was read can be written.
  }
}

}  // namespace reins::fuzz
