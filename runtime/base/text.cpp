#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <numeric>
#include <system_error>

#include <boost/algorithm/hex.hpp>
#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/shelf.hpp>
#include <reins/runtime/base/text.hpp>

namespace reins {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit_bytes) {
  if (const std::string* shelved = FileShelf::find(path)) {
    return *shelved;
  }
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
    if (text.size() > limit_bytes) {
      throw BadInput(fmt::format("{} is larger than the limit of {} bytes", path.string(), limit_bytes));
    }
  }
  if (!file.eof()) {
    throw BadInput(fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  FileShelf::put(path, text);
  return text;
}

std::string to_hex(std::span<const std::uint8_t> bytes) {
  std::string text;
  boost::algorithm::hex(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

Bytes from_hex(std::string_view text) {
  Bytes bytes;
  try {
    boost::algorithm::unhex(text.begin(), text.end(), std::back_inserter(bytes));
  } catch (const boost::algorithm::hex_decode_error&) {
    throw BadInput(fmt::format("'{:.40}' is not pairs of hexadecimal digits", text));
  }
  return bytes;
}

std::string printable(std::string_view text) {
  std::string result;
  unsigned char previous = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool c1_control = previous == 0xC2 && byte >= 0x80 && byte < 0xA0;  // U+0080 to U+009F
    if (c1_control) {
      result.pop_back();
    }
    if (byte < 0x20 || byte == 0x7F || c1_control) {
      result += fmt::format("\\x{:02X}", byte);
    } else {
      result += letter;
    }
    previous = byte;
  }
  return result;
}

std::string nearest(std::string_view name, const std::vector<std::string>& names) {
  const auto distance = [start = name.substr(0, 100)](const std::string& other) {
    return edit_distance(start, other);
  };
  const auto best = std::ranges::min_element(names, {}, distance);
  return best == names.end() ? "" : *best;
}

std::string did_you_mean(std::string_view name, const std::vector<std::string>& names) {
  return names.empty() ? "" : fmt::format("; did you mean '{}'?", nearest(name, names));
}

}  // namespace reins
