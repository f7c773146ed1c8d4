#include <algorithm>

#include <reins/runtime/host/context.hpp>
#include <reins/runtime/host/inbox.hpp>

namespace reins {

void Input::post(Envelope envelope) { owner->post(*this, std::move(envelope)); }

Inbox::Pushed Inbox::push(Input& input, Envelope envelope) {
  const std::lock_guard lock(mutex_);
  const bool full = input.waiting == input.spec.bound;
  if (full) {
    items_.erase(std::ranges::find(items_, &input, &Item::input));
    ++input.stats.dropped;
  } else {
    ++input.waiting;
  }
  ++input.stats.received;
  input.stats.last = envelope;
  items_.push_back({&input, std::move(envelope)});
  return {.must_wake = !std::exchange(woken_, true), .overflowed = full};
}

std::size_t Inbox::begin_batch() {
  const std::lock_guard lock(mutex_);
  woken_ = false;
  return items_.size();
}

std::optional<Inbox::Item> Inbox::pop() {
  const std::lock_guard lock(mutex_);
  if (items_.empty()) {
    return std::nullopt;
  }
  Item item = std::move(items_.front());
  items_.pop_front();
  --item.input->waiting;
  return item;
}

void Inbox::repeat(Input& input) {
  const std::lock_guard lock(mutex_);
  if (input.waiting == 0 && input.stats.last.body) {
    ++input.waiting;
    items_.push_front({&input, input.stats.last});
  }
}

std::uint64_t Inbox::count_refusal(Input& input, std::string why) {
  const std::lock_guard lock(mutex_);
  input.stats.last_refusal = std::move(why);
  return ++input.stats.refused;
}

InputStats Inbox::stats(const Input& input) const {
  const std::lock_guard lock(mutex_);
  return input.stats;
}

Inbox::Backlog Inbox::backlog() const {
  const std::lock_guard lock(mutex_);
  return {items_.size(), items_.empty() ? never : items_.front().envelope.arrived};
}

}  // namespace reins
