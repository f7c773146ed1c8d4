#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include <reins/runtime/ros/type.hpp>
#include <reins/runtime/ros/walk.hpp>

namespace reins::ros {
namespace {

/// The double that prints as the float does: 0.1, not 0.10000000149.
double widen(float number) {
  const std::string text = fmt::format("{}", number);
  double wide = number;
  std::from_chars(text.data(), text.data() + text.size(), wide);
  return wide;
}

void write_json(Json& json, const Shape& shape, void* value) {
  if (shape.kind == Shape::Kind::primitive) {
    visit_primitive(shape, value, [&]<class T>(T number) {
      if constexpr (std::is_same_v<T, float>) {
        json = widen(number);
      } else {
        reins::to_json(json, number);
      }
    });
  } else if (shape.kind == Shape::Kind::string) {
    json = *static_cast<std::string*>(value);
  } else if (shape.kind == Shape::Kind::message) {
    auto& object = json.emplace_object();
    for (const Shape::Field& field : shape.fields) {
      write_json(object[field.name], *field.shape, field.in(value));
    }
  } else {
    auto& array = json.emplace_array();
    for (std::size_t index = 0, size = shape.size(value); index < size; ++index) {
      write_json(array.emplace_back(nullptr), *shape.element, shape.at(value, index));
    }
  }
}

class JsonReader {
 public:
  explicit JsonReader(std::string_view type) : type_(type) {}

  void read(const Json& json, const Shape& shape, void* value, const FieldPath& path) const {
    if (shape.kind == Shape::Kind::primitive) {
      visit_primitive(shape, value, [&]<class T>(T& number) { number = primitive<T>(json, path); });
    } else if (shape.kind == Shape::Kind::string) {
      read_string(json, shape, *static_cast<std::string*>(value), path);
    } else if (shape.kind == Shape::Kind::message) {
      read_message(json, shape, value, path);
    } else {
      read_list(json, shape, value, path);
    }
  }

 private:
  [[noreturn]] void refuse(const Json& json, const FieldPath& path, std::string_view wanted) const {
    const std::string what =
        path.parent != nullptr ? fmt::format("'{}' of {}", path.text(), type_) : std::string(type_);
    const std::string given = json.is_double() ? fmt::format("{}", json.get_double()) : to_text(json);
    throw BadInput(fmt::format("{} must be {}, not {:.60}", what, wanted, given));
  }

  template <class T>
  T primitive(const Json& json, const FieldPath& path) const {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, bool>) {
      if (!json.is_bool()) {
        refuse(json, path, "true or false");
      }
      return json.get_bool();
    } else if constexpr (std::is_floating_point_v<T>) {
      if (!json.is_number()) {
        refuse(json, path, "a number");
      }
      const auto number = json.to_number<double>();
      if (std::isfinite(number) && std::isinf(static_cast<T>(number))) {
        refuse(json, path, fmt::format("a number within +-{}", Limits::max()));
      }
      return static_cast<T>(number);
    } else {
      using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
      boost::json::error_code error;
      const auto number = json.to_number<Wide>(error);
      if (error || number != static_cast<T>(number)) {
        refuse(json, path,
               fmt::format("a whole number from {} to {}", Wide{Limits::min()}, Wide{Limits::max()}));
      }
      return static_cast<T>(number);
    }
  }

  void read_string(const Json& json, const Shape& shape, std::string& text, const FieldPath& path) const {
    if (!json.is_string()) {
      refuse(json, path, "a string");
    }
    text = json.get_string();
    if (text.find('\0') != std::string::npos) {
      refuse(json, path, "a string without a NUL");
    }
    if (shape.capacity != 0 && text.size() > shape.capacity) {
      refuse(json, path, fmt::format("a string of at most {} bytes", shape.capacity));
    }
  }

  void read_list(const Json& json, const Shape& shape, void* list, const FieldPath& path) const {
    if (!json.is_array()) {
      refuse(json, path, "an array");
    }
    const auto& array = json.get_array();
    if (shape.kind == Shape::Kind::sequence) {
      if (shape.capacity != 0 && array.size() > shape.capacity) {
        refuse(json, path, fmt::format("an array of at most {}", shape.capacity));
      }
      shape.resize(list, array.size());
    } else if (array.size() != shape.capacity) {
      refuse(json, path, fmt::format("an array of exactly {}", shape.capacity));
    }
    for (std::size_t index = 0; index < array.size(); ++index) {
      read(array[index], *shape.element, shape.at(list, index), {&path, {}, index});
    }
  }

  void read_message(const Json& json, const Shape& shape, void* message, const FieldPath& path) const {
    if (!json.is_object()) {
      refuse(json, path, "a table of fields");
    }
    for (const auto& member : json.get_object()) {
      const std::string_view key = member.key();
      const auto field = std::ranges::find(shape.fields, key, &Shape::Field::name);
      if (field == shape.fields.end()) {
        std::vector<std::string> names;
        for (const Shape::Field& known : shape.fields) {
          names.emplace_back(known.name);
        }
        throw BadInput(fmt::format("{} has no field '{}{}{}'{} It has {}", type_, path.text(),
                                   path.parent != nullptr ? "." : "", key, did_you_mean(key, names),
                                   fmt::join(names, ", ")));
      }
      read(member.value(), *field->shape, field->in(message), {&path, key});
    }
  }

  std::string_view type_;
};

}  // namespace

Bytes Type::from_json(const Json& json) const {
  const auto message = shape->make();
  JsonReader(name).read(json, *shape, message.get(), {});
  return encode_shape(*shape, message.get());
}

Json Type::to_json(std::span<const std::uint8_t> cdr) const {
  const auto message = shape->make();
  decode_shape(*shape, cdr, message.get());
  Json json;
  write_json(json, *shape, message.get());
  return json;
}

}  // namespace reins::ros
