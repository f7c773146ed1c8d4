#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <fmt/compile.h>

#include <reins/runtime/can/decoder.hpp>

namespace reins::can {
namespace {

using namespace std::string_view_literals;

std::uint64_t key_of(Id id) { return std::uint64_t{id.value} << 1U | (id.extended ? 1U : 0U); }

std::string json_string(std::string_view text) {
  const std::string unicode = boost::nowide::utf::convert_string<char>(text.begin(), text.end());
  return boost::json::serialize(boost::json::string_view(unicode));
}

template <class Number>
void append_number(fmt::memory_buffer& out, Number number) {
  fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), number);
}

void append_time(fmt::memory_buffer& out, std::optional<Duration> time) {
  if (!time) {
    out.append("null"sv);
    return;
  }
  append_number(out, *time / 1s);
  const fmt::format_int padded((*time % 1s + 1s).count());
  const std::string_view fraction(padded.data() + 1, padded.size() - 1);
  out.push_back('.');
  out.append(fraction.substr(0, std::max<std::size_t>(fraction.find_last_not_of('0') + 1, 1)));
}

void append_value(fmt::memory_buffer& out, const Signal& signal, const Frame& frame) {
  if (signal.unscaled() && signal.encoding == Encoding::signed_integer) {
    append_number(out, signal.read_raw(frame));
  } else if (signal.unscaled()) {
    append_number(out, signal.bits.read(frame));
  } else if (const double value = signal.read(frame); std::isfinite(value)) {
    append_number(out, value);
  } else {
    out.append("null"sv);
  }
}

}  // namespace

Decoder::Decoder(Database database, bool allow_short) : allow_short_(allow_short) {
  for (FrameLayout& layout : database.frames) {
    FrameText text{.opening = fmt::format(R"(,"name":{},"signals":{{)", json_string(layout.name))};
    for (const Signal& signal : layout.signals) {
      SignalText& added = text.signals.emplace_back(SignalText{.key = json_string(signal.name) + ":"});
      for (const auto& [raw, label] : signal.labels) {
        added.labels[raw] = added.key + json_string(label) + ",";
      }
      if (signal.defect.empty() && !signal.selector) {
        text.bytes_needed = std::max(text.bytes_needed, signal.bits.bytes_needed());
      }
    }
    const std::uint64_t key = key_of(layout.id);
    text.layout = std::move(layout);
    frames_.emplace(key, std::move(text));
  }
}

Decoder::Outcome Decoder::append(fmt::memory_buffer& out, const LogEntry& entry) {
  if (entry.error || entry.frame.remote) {
    return Outcome::no_data;
  }
  const auto found = frames_.find(key_of(entry.frame.id));
  if (found == frames_.end()) {
    return Outcome::undefined;
  }
  const FrameText& text = found->second;
  if (entry.frame.size < text.bytes_needed && !allow_short_) {
    return Outcome::too_short;
  }
  if (entry.interface != interface_) {
    interface_ = entry.interface;
    quoted_interface_ = json_string(interface_);
  }
  out.append(R"({"t":)"sv);
  append_time(out, entry.time);
  out.append(R"(,"bus":)"sv);
  out.append(quoted_interface_);
  out.append(text.opening);
  append_signals(out, text, entry.frame);
  out.append("}}\n"sv);
  return Outcome::decoded;
}

void Decoder::append_signals(fmt::memory_buffer& out, const FrameText& text, const Frame& frame) {
  labels_.clear();
  bool first = true;
  for (std::size_t index = 0; index < text.signals.size(); ++index) {
    const Signal& signal = text.layout.signals[index];
    if (!text.layout.carries(frame, signal)) {
      continue;
    }
    if (!std::exchange(first, false)) {
      out.push_back(',');
    }
    const auto& [key, labels] = text.signals[index];
    out.append(key);
    append_value(out, signal, frame);
    if (const auto label = labels.empty() ? labels.end() : labels.find(signal.read_raw(frame));
        label != labels.end()) {
      labels_.append(label->second);
    }
  }
  if (labels_.size() > 0) {
    out.append(R"(},"labels":{)"sv);
    out.append(labels_.begin(), labels_.end() - 1);  // Without the last comma.
  }
}

}  // namespace reins::can
