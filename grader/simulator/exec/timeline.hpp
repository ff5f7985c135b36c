// The order that streams, events and host waits put on launches and copies. The simulator runs each
// of those at once, in the order of the calls; this says which of them a GPU could overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace warplab::sim {

class Timeline {
 public:
  static constexpr uint32_t kDefaultStream = 0;

  Timeline();

  uint32_t add_stream(bool waits_for_default);
  uint32_t add_event();
  bool has_stream(uint64_t stream) const { return stream < streams_.size() && stream != kHost; }
  bool has_event(uint64_t event) const { return event < events_.size(); }
  size_t stream_count() const { return streams_.size(); }
  size_t event_count() const { return events_.size(); }

  // These number a new operation, which becomes the current one.
  uint32_t begin(uint32_t stream);
  uint32_t begin_on_host();

  void record(uint32_t event, uint32_t stream);
  void stream_waits_for(uint32_t stream, uint32_t event);
  void host_waits_for_event(uint32_t event);
  void host_waits_for_stream(uint32_t stream);
  void host_waits_for_all();

  bool precedes_current(uint32_t operation) const { return covers(current_, operation); }
  bool host_has_waited_for(uint32_t operation) const { return covers(host_, operation); }
  bool is_idle() const;

  // Every operation before this one precedes the current one.
  uint32_t oldest_concurrent() const;

 private:
  // For each stream, one more than the latest of its operations that is known to be complete.
  using Clock = std::vector<uint32_t>;

  struct Stream {
    bool waits_for_default;
    Clock clock = {};
    std::vector<uint32_t> operations = {};
  };

  static constexpr uint32_t kHost = 1;

  static void advance(Clock& clock, const Clock& other);
  bool covers(const Clock& clock, uint32_t operation) const;
  Clock& next_in(uint32_t stream);

  std::vector<Stream> streams_;
  std::vector<Clock> events_;
  std::vector<uint32_t> stream_of_;
  Clock host_;
  Clock current_;
};

}  // namespace warplab::sim
