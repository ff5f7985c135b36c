// The happens-before order that streams, events and host waits impose on launches and copies. The
// simulator runs each of those at once, in the order of the calls. The timeline says which of them
// a GPU could overlap.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "simulator/exec/memory.hpp"

namespace warplab::sim {

enum class StreamKind : uint8_t { kLegacy, kPerThread, kBlocking, kNonBlocking, kHost };

class Timeline {
 public:
  // A vector clock, which stands for a set of operations. For each stream it holds one more than
  // the number of that stream's latest operation in the set.
  using Clock = std::vector<uint32_t>;

  static constexpr uint32_t kDefaultStream = 0;
  // The limit exists because every stream and event has a clock with an entry for every stream.
  static constexpr size_t kMaxStreams = 1024;

  Timeline();

  // The number of a removed stream or event is used again.
  uint32_t add_stream(StreamKind kind);
  uint32_t add_event();
  void remove_stream(uint32_t stream) { removed_streams_.push_back(stream); }
  void remove_event(uint32_t event) { removed_events_.push_back(event); }

  // How many numbers have been given out.
  size_t stream_count() const { return streams_.size(); }
  size_t operation_count() const { return operations_.size(); }
  size_t event_count() const { return events_.size(); }

  // These start a new operation, make it the current one, and return its number.
  uint32_t begin(uint32_t stream);
  uint32_t begin_on_host();
  uint32_t begin_in_callback(uint32_t callback);

  void record(uint32_t event, uint32_t stream);
  void stream_waits_for(uint32_t stream, uint32_t event);

  // What the next operation in a stream has to wait for. That can be more than the work in it,
  // since an idle stream does not wait for the legacy stream.
  Clock work_before_next_in(uint32_t stream) const;
  Clock work_in(uint32_t stream) const;
  const Clock& work_before(uint32_t event) const { return events_[event]; }
  Clock work_before(uint32_t event, uint32_t other_event) const;
  Clock all_work() const;

  void host_waits_for(const Clock& work) { join(host_, work); }
  void host_waits_for_event(uint32_t event) { host_waits_for(events_[event]); }
  void host_waits_for_stream(uint32_t stream) { host_waits_for(work_before_next_in(stream)); }
  void host_waits_for_all() { host_waits_for(all_work()); }

  // Answers a query such as cudaStreamQuery: returns whether `work` is complete. If it is, the host
  // counts as having waited for it.
  bool answer(const HostCall& query, const Clock& work);

  // A callback is identified by the number of its operation. Once it has started, it may signal the
  // host through ordinary memory, which the simulator cannot see. So from then on the host counts
  // as having waited for it.
  uint32_t queue_callback(uint32_t stream);
  void start_callback(uint32_t callback) { host_waits_for(unfinished_callbacks_.at(callback)); }
  void end_callback(uint32_t callback) { unfinished_callbacks_.erase(callback); }
  const std::map<uint32_t, Clock>& unfinished_callbacks() const { return unfinished_callbacks_; }
  std::optional<uint32_t> first_unfinished_callback_in(const Clock& work) const;

  bool precedes_current(uint32_t operation) const { return covers(current_, operation); }
  bool host_has_waited_for(uint32_t operation) const { return covers(host_, operation); }
  bool is_idle() const;

  // Returns the oldest operation that may overlap the current one. All earlier ones happen before
  // it.
  uint32_t oldest_concurrent() const;

 private:
  struct Operation {
    uint32_t position;  // its own number, or that of the callback of which it is a part
    uint32_t stream;
  };

  struct Stream {
    StreamKind kind;
    Clock clock = {};
    std::vector<uint32_t> work = {};  // its operations, except records and waits

    bool is_blocking() const { return kind < StreamKind::kNonBlocking; }
  };

  static constexpr uint32_t kHost = 1;

  static void join(Clock& clock, const Clock& other);
  bool covers(const Clock& clock, uint32_t operation) const;
  uint32_t append_to(uint32_t stream, Clock after);
  bool has_polled_enough(const HostCall& call, uint32_t end);

  std::vector<Stream> streams_;
  std::vector<Clock> events_;
  std::vector<uint32_t> removed_streams_;
  std::vector<uint32_t> removed_events_;
  std::vector<Operation> operations_;
  std::map<uint32_t, Clock> unfinished_callbacks_;
  std::map<std::pair<HostCall, uint32_t>, int> polls_;  // by call, and by the end of the work
  Clock host_;
  Clock current_;
};

}  // namespace warplab::sim
