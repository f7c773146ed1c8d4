#include <algorithm>

#include <fmt/core.h>
#include <toml++/toml.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/utf8.hpp>
#include <reins/runtime/config/node.hpp>

namespace reins {
namespace {

constexpr int max_depth = 32;
constexpr std::size_t max_table_keys = 1000;  // They are looked up one by one.
constexpr std::size_t max_values = 200'000;

/// If one part of a key follows the dot at the start of `text`: what follows that part.
std::string_view after_key_part(std::string_view text) {
  const auto skip_blanks = [&](std::size_t at) {
    return std::min(text.find_first_not_of(" \t", at), text.size());
  };
  std::size_t at = skip_blanks(1);
  if (at < text.size() && (text[at] == '"' || text[at] == '\'')) {
    for (const char quote = text[at++]; at < text.size() && text[at] != quote;) {
      at += quote == '"' && text[at] == '\\' ? 2 : 1;
    }
    return text.substr(skip_blanks(at + 1));
  }
  const std::size_t end =
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-", at);
  return end == at ? "" : text.substr(skip_blanks(end));
}

// toml++ limits the nesting of brackets, but overflows its stack on a key with very many dots.
void refuse_endless_keys(std::string_view text, const std::string& source) {
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
    int parts = 1;
    for (std::string_view rest = text.substr(dot); rest.starts_with('.'); rest = after_key_part(rest)) {
      if (++parts > max_depth) {
        throw BadInput(fmt::format("{}:{}: nested more than {} deep", source,
                                   std::ranges::count(text.substr(0, dot), '\n') + 1, max_depth));
      }
    }
  }
}

struct Converter {
  const std::string& source;
  const std::filesystem::path& folder;
  bool with_lines;
  std::size_t values = 0;

  std::string origin(const toml::source_region& region) const {
    return with_lines ? fmt::format("{}:{}", source, region.begin.line) : source;
  }

  ConfigNode convert(const toml::node& from, std::string_view key, int depth) {
    ConfigNode node{.key = std::string(key), .origin = origin(from.source()), .folder = folder};
    if (depth > max_depth) {
      throw BadInput(fmt::format("{}: nested more than {} deep", node.origin, max_depth));
    }
    if (++values > max_values) {
      throw BadInput(fmt::format("{}: there are more than {} values", node.origin, max_values));
    }
    if (const auto* table = from.as_table()) {
      add_members(node, *table, depth);
    } else if (const auto* array = from.as_array()) {
      node.kind = ConfigNode::Kind::array;
      for (const auto& element : *array) {
        node.children.push_back(convert(element, "", depth + 1));
      }
    } else {
      node.kind = ConfigNode::Kind::scalar;
      node.scalar = scalar(from);
    }
    return node;
  }

  // toml++ sorts keys by name; a user's own order is the one that they expect to see.
  void add_members(ConfigNode& node, const toml::table& table, int depth) {
    if (table.size() > max_table_keys) {
      throw BadInput(fmt::format("{}: a table has more than {} keys", node.origin, max_table_keys));
    }
    std::vector<std::pair<const toml::key*, const toml::node*>> members;
    for (const auto& [name, value] : table) {
      members.emplace_back(&name, &value);
    }
    std::stable_sort(members.begin(), members.end(), [](const auto& a, const auto& b) {
      return a.first->source().begin < b.first->source().begin;
    });
    for (const auto& [name, value] : members) {
      node.children.push_back(convert(*value, name->str(), depth + 1));
    }
  }

  Json scalar(const toml::node& from) const {
    switch (from.type()) {
      case toml::node_type::string:
        return boost::json::string(from.as_string()->get());
      case toml::node_type::integer:
        return from.as_integer()->get();
      case toml::node_type::floating_point:
        return from.as_floating_point()->get();
      case toml::node_type::boolean:
        return from.as_boolean()->get();
      default:
        throw BadInput(fmt::format("{}: no setting takes a date or a time of day", origin(from.source())));
    }
  }
};

}  // namespace

ConfigNode* ConfigNode::find(std::string_view name) {
  const auto found = std::ranges::find(children, name, &ConfigNode::key);
  return found == children.end() ? nullptr : &*found;
}

Json ConfigNode::to_json() const {
  Json json = scalar;
  if (kind == Kind::table) {
    auto& object = json.emplace_object();
    for (const auto& child : children) {
      object[child.key] = child.to_json();
    }
  } else if (kind == Kind::array) {
    auto& array = json.emplace_array();
    for (const auto& child : children) {
      array.push_back(child.to_json());
    }
  }
  return json;
}

void ConfigNode::mark_all_read() {
  read = true;
  for (auto& child : children) {
    child.mark_all_read();
  }
}

void ConfigNode::overlay(ConfigNode other) {
  if (kind != Kind::table || other.kind != Kind::table) {
    *this = std::move(other);
    return;
  }
  for (auto& child : other.children) {
    if (auto* existing = find(child.key)) {
      existing->overlay(std::move(child));
    } else {
      children.push_back(std::move(child));
    }
  }
}

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path real = std::filesystem::weakly_canonical(path, error);
  return error ? path : real;
}

ConfigNode parse_toml(std::string_view text, const std::string& source, const std::filesystem::path& folder,
                      bool with_lines) {
  refuse_endless_keys(text, source);
  Converter converter{source, folder, with_lines};
  try {
    ConfigNode root = converter.convert(toml::parse(without_byte_order_mark(text, source)), "", 0);
    root.origin = source;
    return root;
  } catch (const toml::parse_error& error) {
    throw BadInput(fmt::format("{}: {}", converter.origin(error.source()), error.description()));
  }
}

}  // namespace reins
