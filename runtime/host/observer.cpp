#include <reins/runtime/host/observer.hpp>

namespace reins {

void Observers::add(Observer* observer) {
  if (observer != nullptr) {
    all_.push_back(observer);
  }
}

void Observers::saw(Time time, const std::string& bus, const can::Frame& frame) {
  for (Observer* observer : all_) {
    observer->saw(time, bus, frame);
  }
}

void Observers::saw(Time time, const SentMessage& message) {
  for (Observer* observer : all_) {
    observer->saw(time, message);
  }
}

void Observers::saw(const Event& event) {
  for (Observer* observer : all_) {
    observer->saw(event);
  }
}

void Observers::received(Time time, const ReceivedMessage& message) {
  for (Observer* observer : all_) {
    observer->received(time, message);
  }
}

void Observers::published(Time time, const std::string& topic, const Value& value) {
  for (Observer* observer : all_) {
    observer->published(time, topic, value);
  }
}

void Observers::let_go() {
  for (Observer* observer : all_) {
    observer->let_go();
  }
}

}  // namespace reins
