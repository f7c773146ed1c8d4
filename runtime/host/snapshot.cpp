#include <reins/runtime/host/snapshot.hpp>

namespace reins {

void Snapshot::add(Field field) {
  const std::lock_guard lock(mutex_);
  fields_.push_back(std::move(field));
}

void Snapshot::clear() {
  const std::lock_guard lock(mutex_);
  fields_.clear();
}

void Snapshot::update() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock) {
    for (const Field& field : fields_) {
      field.copy();
    }
  }
}

void Snapshot::write(Json& json, Shown which) const {
  const std::lock_guard lock(mutex_);
  for (const Field& field : fields_) {
    if (which == Shown::in_inspect || field.shown == Shown::in_status) {
      field.write(json_detail::member(json, field.name));
    }
  }
}

}  // namespace reins
