// A type's names, and its hash as REP 2011 (RIHS01) defines it.

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>
#define OPENSSL_API_COMPAT 10101
#include <openssl/sha.h>

#include <reins/runtime/ros/msg/service_msgs.hpp>
#include <reins/runtime/ros/type.hpp>

namespace reins::ros {
namespace {

using ShapesByName = std::map<std::string_view, const Shape*>;

/// From type_description_interfaces/FieldType.
int type_id(const Shape& shape) {
  constexpr std::array primitive_ids = {15, 16, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  static_assert(primitive_ids.size() == boost::mp11::mp_size<Primitives>());
  switch (shape.kind) {
    case Shape::Kind::primitive:
      return primitive_ids.at(shape.primitive);
    case Shape::Kind::string:
      return shape.capacity == 0 ? 17 : 21;
    case Shape::Kind::array:
      return type_id(*shape.element) + 48;
    case Shape::Kind::sequence:
      return type_id(*shape.element) + (shape.capacity == 0 ? 144 : 96);
    case Shape::Kind::message:
      break;
  }
  return 1;
}

const Shape& item_of(const Shape& shape) { return shape.element != nullptr ? *shape.element : shape; }

std::string hashed_field(std::string_view name, const Shape& shape) {
  const Shape& item = item_of(shape);
  return fmt::format(R"({{"name": "{}", "type": {{"type_id": {}, "capacity": {}, "string_capacity": {}, )"
                     R"("nested_type_name": "{}"}}}})",
                     name, type_id(shape), shape.element != nullptr ? shape.capacity : 0, item.capacity,
                     item.name);
}

std::string hashed_message(const Shape& message) {
  std::vector<std::string> fields;
  for (const Shape::Field& field : message.fields) {
    fields.push_back(hashed_field(field.name, *field.shape));
  }
  if (fields.empty()) {
    fields.push_back(hashed_field("structure_needs_at_least_one_member", shape_of<std::uint8_t>));
  }
  return fmt::format(R"({{"type_name": "{}", "fields": [{}]}})", message.name, fmt::join(fields, ", "));
}

void collect_nested(const Shape& message, ShapesByName& nested) {
  for (const Shape::Field& field : message.fields) {
    if (const Shape& item = item_of(*field.shape); item.kind == Shape::Kind::message) {
      nested[item.name] = &item;
      collect_nested(item, nested);
    }
  }
}

std::string hash_message(const Shape& message) {
  ShapesByName nested;
  collect_nested(message, nested);
  std::vector<std::string> referenced;
  for (const auto& [name, shape] : nested) {
    referenced.push_back(hashed_message(*shape));
  }
  const std::string text = fmt::format(R"({{"type_description": {}, "referenced_type_descriptions": [{}]}})",
                                       hashed_message(message), fmt::join(referenced, ", "));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  // Not SHA256(), which starts OpenSSL's providers, and they stay in memory.
  SHA256_CTX hash{};
  SHA256_Init(&hash);
  SHA256_Update(&hash, text.data(), text.size());
  SHA256_Final(digest.data(), &hash);
  return fmt::format("RIHS01_{:02x}", fmt::join(digest, ""));
}

/// A service hashes as a message of its request, its response and an event that may hold either.
std::string hash_service(std::string_view name, const Shape& request, const Shape& response) {
  const Shape requests{.kind = Shape::Kind::sequence, .capacity = 1, .element = &request};
  const Shape responses{.kind = Shape::Kind::sequence, .capacity = 1, .element = &response};
  const std::array<Shape::Field, 3> event_fields{{{"info", &shape_of<service_msgs::ServiceEventInfo>},
                                                  {"request", &requests},
                                                  {"response", &responses}}};
  const std::string event_name = fmt::format("{}_Event", name);
  const Shape event{.name = event_name, .fields = event_fields};
  const std::array<Shape::Field, 3> fields{
      {{"request_message", &request}, {"response_message", &response}, {"event_message", &event}}};
  return hash_message({.name = name, .fields = fields});
}

}  // namespace

Type::Type(const Shape& message)
    : name(message.name), dds_name(to_dds_name(name)), hash(hash_message(message)), shape(&message) {}

Type::Type(std::string_view service, const Shape& request, const Shape& response)
    : name(service),
      dds_name(to_dds_name(name)),
      hash(hash_service(name, request, response)),
      shape(&request) {}

std::string to_dds_name(std::string_view name) {
  if (std::ranges::count(name, '/') != 2) {
    return std::string(name);
  }
  const std::size_t first = name.find('/');
  const std::size_t last = name.rfind('/');
  return fmt::format("{}::{}::dds_::{}_", name.substr(0, first), name.substr(first + 1, last - first - 1),
                     name.substr(last + 1));
}

std::string from_dds_name(std::string_view dds_name) {
  constexpr std::string_view middle = "::dds_::";
  const std::size_t first = dds_name.find("::");
  const std::size_t last = dds_name.find(middle);
  if (last == std::string_view::npos || last < first + 2 || !dds_name.ends_with('_')) {
    return std::string(dds_name);
  }
  const std::string_view own = dds_name.substr(last + middle.size());
  return fmt::format("{}/{}/{}", dds_name.substr(0, first), dds_name.substr(first + 2, last - first - 2),
                     own.substr(0, own.size() - 1));
}

}  // namespace reins::ros
