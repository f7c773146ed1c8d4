#pragma once

#ifdef __SANITIZE_THREAD__
extern "C" {
void AnnotateIgnoreWritesBegin(const char* file, int line);  // Reads too.
void AnnotateIgnoreWritesEnd(const char* file, int line);
}
#endif

namespace reins::record {

/// Hides one call of a lock-free container, which reads freed nodes by design, from TSan. Its atomics still
/// count. A suppression would not do: to match one, TSan holds up every thread for a second, and a stop
/// latches.
bool unwatched(const auto& call) {
#ifdef __SANITIZE_THREAD__
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  const bool result = call();
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  return result;
#else
  return call();
#endif
}

}  // namespace reins::record
