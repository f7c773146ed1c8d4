#include <reins/runtime/transport/can_slot.hpp>

namespace reins {

void FrameGroup::write_json(Json& json) const {
  json_detail::make_array(json);
  for (const can::Frame& frame : frames()) {
    to_json(json_detail::append(json), can::to_string(frame));
  }
}

Time SlotState::due() const {
  if (content.current().empty()) {
    return never;
  }
  return changed ? next_change_ : next_repeat_;
}

FrameGroup SlotState::take(Time now) {
  if (const auto period = options.period) {
    const Duration wait =
        changed && options.paced_by_writer && !content.expired() ? *period * 3 / 2 : *period;
    // A repeat keeps its phase, so that a late thread does not stretch the period.
    const bool on_time = !changed && next_repeat_ != never && now - next_repeat_ < *period / 2;
    next_repeat_ = (on_time ? next_repeat_ : now) + wait;
  }
  if (std::exchange(changed, false)) {
    next_change_ = now + options.min_gap;
  }
  FrameGroup group = sealed(content.current());
  ++sent_;
  if (options.seal) {
    prepare_last_words();
  }
  return group;
}

void SlotState::go_on_from(const SlotState& old, Time now) {
  sent_ = old.sent_;
  next_change_ = old.next_change_;
  next_repeat_ = old.next_repeat_;
  if (old.content.leased()) {
    content.write(old.content.fallback(), old.content.fallback(), {Time(), Time()});
    content.expire(now);
    changed = old.content.current() != old.content.fallback();
    prepare_last_words();
  }
}

void SlotState::prepare_last_words() {
  const std::size_t spare = 1 - last_words_index_;
  last_words_[spare] = sealed(content.fallback());
  last_words_index_ = spare;
}

FrameGroup SlotState::sealed(FrameGroup group) const {
  if (options.seal && !group.empty()) {
    options.seal(group.frames(), sent_);
  }
  return group;
}

}  // namespace reins
