#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <yaml-cpp/yaml.h>

#include <reins/runtime/can/database.hpp>

namespace reins::can {

class YamlMap;

/// A value in a Cantastic file, with imports and `<<` merges followed. Errors are BadInput, with file and
/// line.
class YamlValue {
 public:
  static YamlValue load(const std::filesystem::path& file, const AppFolders& apps);

  bool is_list() const { return node_.IsSequence(); }
  bool is(const YamlValue& other) const { return node_.is(other.node_); }

  std::string text() const;
  std::string choice(const std::vector<std::string>& choices) const;
  std::uint64_t natural(std::uint64_t min, std::uint64_t max) const;
  double number() const;
  bool flag() const;
  /// An empty value is an empty list or map.
  std::vector<YamlValue> list() const;
  /// Refuses a key that is not among `keys`, unless there are none.
  YamlMap map(const std::vector<std::string>& keys = {}) const;

  std::string origin() const;
  [[noreturn]] void refuse(std::string_view why) const;

 private:
  struct Files;
  struct Source;

  YamlValue(const YAML::Node& node, std::shared_ptr<const Source> source);
  static YamlValue root_of(const std::shared_ptr<const Source>& source);
  YamlValue child(const YAML::Node& node) const;
  std::filesystem::path locate(std::string_view import) const;
  void add_entries(YamlMap& map, std::size_t depth) const;

  // Constant, because assigning to a YAML::Node changes the document that it came from.
  const YAML::Node node_;
  std::shared_ptr<const Source> source_;
};

class YamlMap {
 public:
  struct Entry {
    YamlValue key;
    YamlValue value;
  };

  /// Null if the key is not there.
  const YamlValue* find(const std::string& key) const;
  const YamlValue& at(const std::string& key) const;

  YamlValue whole;
  std::map<std::string, Entry> entries;
};

}  // namespace reins::can
