#include <pthread.h>

#include <reins/runtime/host/scheduling.hpp>
#include <reins/runtime/ros/type.hpp>
#include <reins/runtime/transport/ros_hub.hpp>
#include <reins/toolkit/record/recorder.hpp>
#include <reins/toolkit/record/unwatched.hpp>

namespace reins::record {
namespace {

// It polls, because waking it would cost each caller a system call.
constexpr Duration poll_period = 50ms;
constexpr Duration flush_period = 450ms;
// Writing of a stop takes a core for milliseconds, in which the stop's own frames are still to leave.
constexpr Duration head_start_of_a_stop = 3ms;
// Enough for a command, and for the names of topics and types.
constexpr std::size_t reserved_bytes = 96;

void hold_message(auto& job, std::string_view type, ByteView cdr) {
  job.record.type = type;
  job.record.cdr.assign(cdr.begin(), cdr.end());
  job.bytes = cdr.size();
}

}  // namespace

Recorder::Recorder(Timing timing) : timing_(timing) {
  for (std::size_t count = 0; timing == Timing::real_time && count < spare_jobs; ++count) {
    give_back(make_job());
  }
}

Recorder::~Recorder() {
  finish();
  queue_.consume_all([](const Job* job) { delete job; });
  spares_.consume_all([](const Job* job) { delete job; });
}

void Recorder::start(std::unique_ptr<Sink> sink) {
  sink_ = std::move(sink);
  if (timing_ == Timing::real_time) {
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }
}

void Recorder::finish() {
  if (finished_.exchange(true) || !sink_) {
    return;
  }
  thread_ = {};
  write_queued();
  sink_->close();
}

void Recorder::saw(Time time, const std::string& bus, const can::Frame& frame) {
  auto job = take_job(Kind::frame, time, bus);
  job->frame = frame;
  push(std::move(job));
}

void Recorder::saw(Time time, const SentMessage& message) {
  auto job = take_job(message.is_reply ? Kind::reply : Kind::sent, time, message.name);
  hold_message(*job, message.type != nullptr ? std::string_view(message.type->name) : "", message.cdr);
  push(std::move(job));
}

void Recorder::saw(const Event& event) {
  push(event.text.size(), [event] { return record_of(event); });
  // The process may be killed at any moment after a stop. This takes no lock, and if it is missed, the next
  // poll does as well.
  if (tells_of_incident(event)) {
    is_urgent_ = true;
    hurry_.notify_one();
  }
}

void Recorder::received(Time time, const ReceivedMessage& message) {
  auto job = take_job(message.is_call ? Kind::call : Kind::received, time, message.name);
  hold_message(*job, message.type, message.cdr);
  push(std::move(job));
}

void Recorder::published(Time time, const std::string& topic, const Value& value) {
  auto job = take_job(Kind::bus, time, topic);
  job->value = value;
  push(std::move(job));
}

void Recorder::took(Turn turn) {
  const bool from_ros = turn.input.body && turn.input.type->id == typeid(RosBody);
  const std::size_t bytes = from_ros ? static_cast<const RosBody*>(turn.input.body.get())->cdr.size() : 0;
  push(bytes, [turn = std::move(turn)] { return record_of(turn); });
}

void Recorder::in_turn(std::function<void()> action) {
  ++queued_jobs_;
  Job* job = new Job{.action = std::move(action)};
  unwatched([&] { return queue_.push(job); });
}

std::unique_ptr<Recorder::Job> Recorder::make_job() {
  auto job = std::make_unique<Job>();
  job->record.name.reserve(reserved_bytes);
  job->record.type.reserve(reserved_bytes);
  job->record.cdr.reserve(reserved_bytes);
  return job;
}

std::unique_ptr<Recorder::Job> Recorder::take_job(Kind kind, Time time, const std::string& name) {
  Job* spare = nullptr;
  auto job = unwatched([&] { return spares_.pop(spare); }) ? std::unique_ptr<Job>(spare) : make_job();
  job->record.kind = kind;
  job->record.time = time;
  job->record.name = name;
  return job;
}

void Recorder::give_back(std::unique_ptr<Job> job) {
  job->value = {};
  job->bytes = 0;
  job->encode = nullptr;
  const std::size_t kept_bytes = job->record.cdr.capacity();
  if (kept_bytes >= reserved_bytes && kept_bytes <= max_recycled_bytes &&
      unwatched([&] { return spares_.bounded_push(job.get()); })) {
    std::ignore = job.release();
  }
}

Record Recorder::encode(Job& job) {
  const Record& record = job.record;
  return job.encode                   ? job.encode()
         : record.kind == Kind::frame ? record_of(record.time, record.name, job.frame)
         : record.kind == Kind::bus   ? record_of(record.time, record.name, job.value)
                                      : record;
}

void Recorder::push(std::size_t bytes, std::function<Record()> encoder) {
  auto job = take_job(Kind::event, {}, {});
  job->bytes = bytes;
  job->encode = std::move(encoder);
  push(std::move(job));
}

void Recorder::push(std::unique_ptr<Job> job) {
  if (finished_) {
    return;
  }
  const std::size_t bytes = job->bytes;
  const bool has_room = ++queued_jobs_ <= max_jobs;
  if ((queued_bytes_ += bytes) <= max_queued_bytes && has_room &&
      unwatched([&] { return queue_.push(job.get()); })) {
    std::ignore = job.release();
  } else {
    --queued_jobs_;
    queued_bytes_ -= bytes;
    notices_.count_overflow();
  }
  if (timing_ == Timing::virtual_time && sink_) {
    write_queued();
  }
}

void Recorder::encode_queued() {
  const std::lock_guard lock(encoding_);
  // Bounded, so that a flood does not keep it from writing.
  Job* popped = nullptr;
  for (std::size_t left = max_jobs; left > 0 && unwatched([&] { return queue_.pop(popped); }); --left) {
    std::unique_ptr<Job> job(popped);
    --queued_jobs_;
    try {
      if (job->action) {
        encoded_.emplace_back(std::move(job->action));
      } else {
        encoded_.emplace_back(encode(*job));
      }
    } catch (const std::exception& error) {
      notices_.count_lost(1, error.what());
    }
    encoded_bytes_ += job->bytes;
    give_back(std::move(job));
  }
}

void Recorder::write_queued() {
  encode_queued();
  std::unique_lock lock(encoding_);
  auto work = std::exchange(encoded_, {});
  queued_bytes_ -= std::exchange(encoded_bytes_, 0);
  lock.unlock();
  for (auto& next : work) {
    if (auto* record = std::get_if<Record>(&next)) {
      sink_->write(std::move(*record));
    } else {
      std::get<1>(next)();
    }
  }
}

void Recorder::work(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "recorder");
  work_in_the_background();
  std::mutex unshared;
  std::unique_lock lock(unshared);
  for (auto flushed = Clock::Steady::time_point(); !stop.stop_requested();
       hurry_.wait_for(lock, poll_period, [this] { return is_urgent_.load(); })) {
    if (is_urgent_.exchange(false)) {
      std::this_thread::sleep_for(head_start_of_a_stop);
    }
    try {
      write_queued();
      if (const auto now = Clock::Steady::now(); now - flushed >= flush_period) {
        flushed = now;
        sink_->flush();
      }
    } catch (const std::exception& error) {  // Nothing that goes wrong here may end the process.
      notices_.count_lost(1, error.what());
    }
  }
}

}  // namespace reins::record
