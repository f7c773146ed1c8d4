#include <csignal>
#include <fstream>

#include <fmt/core.h>

#include <reins/runtime/record/black_box.hpp>
#include <reins/runtime/record/flight_recorder.hpp>
#include <reins/runtime/record/recorder.hpp>

namespace reins::record {
namespace {

// A service that is restarted must not erase the recording of why it ended.
void move_aside(const std::filesystem::path& file, Notices& notices) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error) || std::filesystem::is_empty(file, error)) {
    return;
  }
  std::string start(mcap::magic.size(), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != mcap::magic) {
    throw BadInput(fmt::format("{} exists and is no recording, so it is not overwritten", file.string()));
  }
  std::filesystem::path aside = file;
  for (int number = 1; std::filesystem::exists(aside); ++number) {
    aside.replace_filename(fmt::format("{}.{}{}", file.stem().string(), number, file.extension().string()));
  }
  if (std::filesystem::rename(file, aside, error); error) {
    throw BadInput(fmt::format("cannot rename the earlier recording {}: {}", file.string(), error.message()));
  }
  notices.add("renamed", "the earlier recording is now " + aside.string());
}

}  // namespace

struct FlightRecorder::State {
  void tell(Runtime& runtime, bool end) {
    for (auto [recorder, subject] : {std::pair{&full, "the recording"}, {&black_box, "the black box"}}) {
      if (*recorder) {
        for (Event& event : (*recorder)->notices().fetch(runtime.clock().now(), subject, end)) {
          lost_some |= event.severity == Severity::warning;
          runtime.journal().record(std::move(event));
        }
      }
    }
  }

  std::filesystem::path file;
  std::unique_ptr<FileShelf> shelf = std::make_unique<FileShelf>();
  std::unique_ptr<Recorder> full;
  std::unique_ptr<Recorder> black_box;
  Observers observers;
  bool lost_some = false;
};

FlightRecorder::FlightRecorder(Timing timing, std::optional<std::filesystem::path> file)
    : state_(std::make_unique<State>()) {
  if (file) {
    state_->file = *file;
    state_->full = std::make_unique<Recorder>(timing);
  }
  if (timing == Timing::real_time) {
    state_->black_box = std::make_unique<Recorder>(timing);
  }
}

FlightRecorder::~FlightRecorder() = default;

RuntimeOptions FlightRecorder::listening(RuntimeOptions options) {
  state_->observers.add(std::exchange(options.observer, &state_->observers));
  state_->observers.add(state_->black_box.get());
  state_->observers.add(state_->full.get());
  if (state_->full) {
    options.on_turn = [&full = *state_->full](Turn turn) { full.took(std::move(turn)); };
  }
  return options;
}

void FlightRecorder::start(Runtime& runtime) {
  const FileShelf::Files files = std::exchange(state_->shelf, nullptr)->files();
  if (!state_->full && !state_->black_box) {
    return;
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is one more kind of full disk.
  const Setup setup = Setup::of(runtime, files);
  if (Recorder* full = state_->full.get()) {
    move_aside(state_->file, full->notices());
    full->start(std::make_unique<RecordingWriter>(state_->file, setup, full->notices()));
  }
  const auto cap_bytes = static_cast<std::uintmax_t>(runtime.limits().black_box_mb) * 1'000'000;
  if (Recorder* box = state_->black_box.get(); box != nullptr && cap_bytes > 0) {
    box->start(std::make_unique<BlackBox>(BlackBox::default_folder(), cap_bytes, setup, box->notices()));
  } else if (box != nullptr) {
    box->finish();
  }
}

void FlightRecorder::tell(Runtime& runtime) { state_->tell(runtime, false); }

bool FlightRecorder::finish(Runtime& runtime) {
  state_->tell(runtime, true);  // First too, since a stuck disk never lets it get further.
  for (Recorder* recorder : {state_->black_box.get(), state_->full.get()}) {
    if (recorder != nullptr) {
      recorder->finish();
    }
  }
  state_->tell(runtime, true);
  return !state_->lost_some;
}

}  // namespace reins::record
