#include <algorithm>
#include <map>
#include <vector>

#include <fmt/format.h>

#include <reins/runtime/can/cantastic.hpp>
#include <reins/runtime/can/cantastic_yaml.hpp>

namespace reins::can {
namespace {

constexpr std::size_t cantastic_frame_bits = max_classic_size * 8;

// The bits of a field, first to last. Bit n is the nth on the wire, so bit 0 is the highest of byte 0.
std::vector<std::size_t> cantastic_field(const YamlMap& keys) {
  std::vector<std::size_t> field;
  const auto prepend = [&field](const YamlValue& start, const YamlValue& length) {
    const std::size_t first = start.natural(0, cantastic_frame_bits - 1);
    const std::size_t room = cantastic_frame_bits - std::max(first, field.size());
    for (std::size_t bit = first + length.natural(1, room); bit-- > first;) {
      field.insert(field.begin(), bit);
    }
  };
  const YamlValue& start = keys.at("value_start");
  if (!start.is_list()) {
    prepend(start, keys.at("value_length"));
    return field;
  }
  for (const YamlValue& element : start.list()) {
    const YamlMap piece = element.map({"start", "length"});
    prepend(piece.at("start"), piece.at("length"));
  }
  if (field.empty()) {
    start.refuse("expected at least one piece");
  }
  return field;
}

// Little-endian cuts the field into groups of 8 from its start, wherever the bytes begin.
Bits cantastic_bits(const std::vector<std::size_t>& field, bool big_endian) {
  Bits bits;
  const std::size_t group = big_endian ? field.size() : 8;
  for (std::size_t first = 0; first < field.size(); first += group) {
    for (std::size_t index = std::min(first + group, field.size()); index-- > first;) {
      bits.add(field[index] ^ 7U);
    }
  }
  return bits;
}

// The first of `choices` is the default.
std::string chosen(const YamlMap& keys, const std::string& key, const std::vector<std::string>& choices) {
  const YamlValue* value = keys.find(key);
  return value != nullptr ? value->choice(choices) : choices.front();
}

void read_cantastic_scaling(const YamlMap& keys, Signal& signal) {
  if (chosen(keys, "sign", {"unsigned", "signed"}) == "signed") {
    signal.encoding = Encoding::signed_integer;
  }
  if (const YamlValue* scale = keys.find("scale")) {
    signal.scale = scale->number();
    if (signal.scale == 0) {
      scale->refuse("a scale cannot be 0");
    }
  }
  if (const YamlValue* offset = keys.find("offset")) {
    signal.offset = offset->number();
  }
  const YamlValue* precision = keys.find("precision");
  signal.decimals = precision != nullptr ? static_cast<int>(precision->natural(0, 100)) : 2;
}

Signal cantastic_signal(const YamlValue& value) {
  const YamlMap keys = value.map({"name", "kind", "value_start", "value_length", "sign", "endianness",
                                  "scale", "offset", "precision", "unit", "mapping", "value"});
  const std::string kind = chosen(keys, "kind", {"decimal", "integer", "enum", "static", "checksum"});
  const bool big_endian =
      chosen(keys, "endianness", {"little", "big"}) == "big" || kind == "enum" || kind == "static";
  Signal signal{.name = keys.at("name").text(), .bits = cantastic_bits(cantastic_field(keys), big_endian)};
  if (const YamlValue* unit = keys.find("unit")) {
    signal.unit = unit->text();
  }
  const std::uint64_t largest = UINT64_MAX >> (Bits::max_length - signal.bits.length());
  if (kind == "enum") {
    for (const auto& [key, entry] : keys.at("mapping").map().entries) {
      signal.labels[static_cast<std::int64_t>(entry.key.natural(0, largest))] = entry.value.text();
    }
  } else if (kind == "static") {
    signal.constant = static_cast<std::int64_t>(keys.at("value").natural(0, largest));
  } else {
    read_cantastic_scaling(keys, signal);
  }
  if (kind == "integer") {
    signal.decimals = 0;
  }
  return signal;
}

FrameLayout cantastic_frame(const YamlValue& value, bool emitted) {
  const YamlMap keys =
      value.map({"name", "id", "extended", "frequency", "signals", "anchors", "allowed_frequency_leeway",
                 "allowed_missing_frames", "required_on_time_frames"});
  FrameLayout layout{.name = keys.at("name").text()};
  const YamlValue* extended = keys.find("extended");
  layout.id = {static_cast<std::uint32_t>(keys.at("id").natural(0, max_extended_id)),
               extended != nullptr && extended->flag()};
  if (layout.id.value > max_standard_id && !layout.id.extended) {
    keys.at("id").refuse("an id above 0x7FF needs 'extended: true'");
  }
  if (emitted || keys.find("frequency") != nullptr) {
    layout.period = std::chrono::milliseconds(keys.at("frequency").natural(1, 1'000'000'000));  // So named.
  }
  const YamlValue* signals = keys.find("signals");
  for (const YamlValue& element : signals != nullptr ? signals->list() : std::vector<YamlValue>()) {
    Signal signal = cantastic_signal(element);
    if (const Signal* first = layout.find(signal.name)) {
      if (!first->constant || !signal.constant) {
        element.refuse(fmt::format("the frame already has a signal '{}'", signal.name));
      }
      signal.name += fmt::format("_{}", layout.signals.size());  // Fillers may share a name.
    }
    layout.size = std::max(layout.size, static_cast<std::uint8_t>(signal.bits.bytes_needed()));
    layout.signals.push_back(std::move(signal));
  }
  return layout;
}

YamlValue cantastic_network(const YamlValue& root, std::string_view name) {
  const YamlMap networks = root.map().at("can_networks").map();
  std::vector<std::string> names;
  for (const auto& [key, entry] : networks.entries) {
    if (key == name || (name.empty() && networks.entries.size() == 1)) {
      return entry.value;
    }
    names.push_back(key);
  }
  networks.whole.refuse(fmt::format(
      "{}; the networks are: {}",
      name.empty() ? "choose a network as the bus" : fmt::format("there is no network '{}'", name),
      fmt::join(names, ", ")));
}

}  // namespace

Database read_cantastic(const std::filesystem::path& file, std::string_view network, const AppFolders& apps) {
  const YamlMap keys = cantastic_network(YamlValue::load(file, apps), network)
                           .map({"bitrate", "emitted_frames", "received_frames", "obd2_requests"});
  Database database{.file = file};
  std::map<std::string, YamlValue> by_name;
  std::map<Id, YamlValue> by_id;
  for (const std::string list : {"emitted_frames", "received_frames"}) {
    const YamlValue* frames = keys.find(list);
    for (const YamlValue& value : frames != nullptr ? frames->list() : std::vector<YamlValue>()) {
      FrameLayout layout = cantastic_frame(value, list == "emitted_frames");
      const auto [named, is_new] = by_name.emplace(layout.name, value);
      // One definition may be both emitted and received.
      for (const YamlValue& first : {named->second, by_id.emplace(layout.id, value).first->second}) {
        if (!first.is(value)) {
          value.refuse(
              fmt::format("the frame '{}' has the id or name of the one at {}", layout.name, first.origin()));
        }
      }
      if (is_new) {
        database.frames.push_back(std::move(layout));
      }
    }
  }
  return database;
}

}  // namespace reins::can
