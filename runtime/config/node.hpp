#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

#include <reins/runtime/base/json.hpp>

namespace reins {

/// A TOML value that remembers where it was written, and whether anything has read it.
struct ConfigNode {
  enum class Kind { table, array, scalar };

  Kind kind = Kind::table;
  std::string key;
  Json scalar;
  std::list<ConfigNode> children;
  std::string origin;            ///< "file:line", or "--set".
  std::filesystem::path folder;  ///< What a path in it is relative to.
  std::filesystem::path file;    ///< If it was read as a path: where that led.
  bool read = false;

  ConfigNode* find(std::string_view name);
  Json to_json() const;
  void mark_all_read();

  /// Tables merge key by key; anything else is replaced.
  void overlay(ConfigNode other);
};

/// With its links followed, if they lead anywhere; those to a pipe do not.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Throws BadInput. `source` names the text in errors; lines are added to it if `with_lines`.
ConfigNode parse_toml(std::string_view text, const std::string& source, const std::filesystem::path& folder,
                      bool with_lines = true);

}  // namespace reins
