#include "race_oracle.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>
#include <utility>

namespace warplab::races {
namespace {

constexpr size_t kMaxEvents = 512;

// A relation between events. `close` replaces it with its reflexive and transitive closure.
class Relation {
 public:
  void add(size_t from, size_t to) { after_.at(from).set(to); }
  bool holds(size_t from, size_t to) const { return after_[from][to]; }

  void close(size_t events) {
    for (size_t middle = 0; middle < events; ++middle) {
      after_[middle].set(middle);
      for (size_t from = 0; from < events; ++from) {
        if (after_[from][middle]) after_[from] |= after_[middle];
      }
    }
  }

 private:
  std::array<std::bitset<kMaxEvents>, kMaxEvents> after_;
};

// An access or a fence. An event whose step has no parts is only a node in the graph.
struct Event {
  Step step = {Step::kBarrier};
  Part part = {};
  size_t host_step = 0;
  bool is_copy = false;

  bool covers(uint32_t byte) const { return byte - part.offset < step.bytes; }
  uint8_t stored_at(uint32_t byte) const { return part.value >> (byte - part.offset) % 4 * 8; }
};

bool in_one_block(const Event& a, const Event& b) {
  return a.host_step == b.host_step && a.part.thread.block == b.part.thread.block;
}

bool in_scope(const Event& a, const Event& b) {
  return in_one_block(a, b) || (!a.step.block_scope && !b.step.block_scope);
}

bool in_one_memory(const Event& a, const Event& b) {
  return a.step.accesses() && b.step.accesses() && a.step.shared == b.step.shared &&
         (!a.step.shared || in_one_block(a, b));
}

class Oracle {
 public:
  Oracle(const Program& program, const std::vector<uint32_t>& log, bool lenient)
      : program_(program), log_(log), lenient_(lenient) {
    add_event({});
    for (size_t i = 0; i < program.host.size(); ++i) add_host_step(i);
    within_block_.close(events_.size());
    order_.close(events_.size());
    with_synchronisation_ = lenient ? order_ : within_block_;
    add_all_synchronises_with();
    with_synchronisation_.close(events_.size());
  }

  Verdict verdict() const {
    Verdict worst = Verdict::kClean;
    for (size_t a = 0; a < events_.size(); ++a) {
      for (size_t b = 0; b < a; ++b) {
        if (conflict(events_[a], events_[b])) worst = std::max(worst, verdict_on(a, b));
      }
    }
    return worst;
  }

 private:
  size_t add_event(Event event) {
    events_.push_back(std::move(event));
    return events_.size() - 1;
  }

  size_t add_after(size_t earlier, Event event = {}) {
    const size_t added = add_event(std::move(event));
    order_.add(earlier, added);
    return added;
  }

  size_t enqueue(uint32_t stream, Event event = {}) {
    const size_t added = add_after(host_, std::move(event));
    for (uint32_t other = 0; other < kStreams; ++other) {
      const bool through_default = (stream == 0 || other == 0) && stream != 3 && other != 3;
      if (other == stream || through_default) order_.add(last_in_stream_[other], added);
    }
    return last_in_stream_[stream] = added;
  }

  void host_awaits(size_t event) {
    host_ = add_after(host_);
    order_.add(event, host_);
  }

  void add_host_step(size_t index) {
    const HostStep& step = program_.host[index];
    switch (step.action) {
      case HostStep::kLaunch:
        last_in_stream_[step.stream] = add_kernel(index, enqueue(step.stream));
        break;
      case HostStep::kCopyIn:
      case HostStep::kCopyOut: {
        const Step::Action action = step.action == HostStep::kCopyIn ? Step::kStore : Step::kLoad;
        enqueue(step.stream,
                {{.action = action, .bytes = step.bytes}, {.offset = step.offset}, index, true});
        break;
      }
      case HostStep::kRecordEvent:
        recorded_[step.event] = enqueue(step.stream);
        break;
      case HostStep::kStreamAwaitsEvent:
        order_.add(recorded_[step.event], enqueue(step.stream));
        break;
      case HostStep::kAwaitEvent:
        host_awaits(recorded_[step.event]);
        break;
      case HostStep::kAwaitStream:
        host_awaits(enqueue(step.stream));
        break;
      case HostStep::kAwaitDevice:
        for (const size_t last : last_in_stream_) host_awaits(last);
    }
  }

  // What one thread of the current kernel has done so far.
  struct Progress {
    size_t latest;
    std::vector<std::pair<size_t, uint32_t>> copies = {};  // each with the number of its group
    uint32_t groups = 0;
  };

  Progress& progress_of(const Thread& thread) {
    return threads_.try_emplace({thread.block, thread.index}, Progress{kernel_start_})
        .first->second;
  }

  void link(size_t from, size_t to) {
    order_.add(from, to);
    if (from != kernel_start_) within_block_.add(from, to);
  }

  void reach(const Thread& thread, size_t event) {
    link(std::exchange(progress_of(thread).latest, event), event);
  }

  void add_part(const Step& step, const Part& part, size_t host_step) {
    Progress& own = progress_of(part.thread);
    const auto phase_end = [&] {
      return phase_ends_.try_emplace(step.number, add_event({})).first->second;
    };
    switch (step.action) {
      case Step::kCopy:
        own.copies.emplace_back(add_event({step, part, host_step}), own.groups);
        return link(own.latest, own.copies.back().first);
      case Step::kCommit:
        ++own.groups;
        return;
      case Step::kWaitForCopies:
        reach(part.thread, add_event({}));
        for (const auto& [copy, group] : own.copies) {
          if (group + step.number < own.groups) link(copy, own.latest);
        }
        return;
      case Step::kArriveByCopies:
        for (const auto& [copy, group] : own.copies) link(copy, phase_end());
        [[fallthrough]];
      case Step::kArrive:
        return link(own.latest, phase_end());
      case Step::kAwaitPhase:
        reach(part.thread, add_event({}));
        return link(phase_end(), own.latest);
      default:
        reach(part.thread, add_event({step, part, host_step}));
    }
  }

  // A warp without actors can still pass an order on, so its first thread stands for it.
  void add_numbered_barrier(const Step& step) {
    for (uint32_t block = 0; block < program_.blocks; ++block) {
      const size_t full = add_event({});
      for (uint32_t index = 0; index < program_.block_size; ++index) {
        const Thread thread{block, index};
        const uint32_t warp = 1U << index / program_.warp_size;
        if (index % program_.warp_size != 0 && std::ranges::count(program_.actors, thread) == 0)
          continue;
        if ((step.arriving_warps & warp) != 0) link(progress_of(thread).latest, full);
        if ((step.waiting_warps & warp) != 0) reach(thread, full);
      }
    }
  }

  void add_rendezvous(const Step& step) {
    std::map<std::pair<uint32_t, uint32_t>, size_t> barriers;
    for (const Thread& thread : step.parts.empty() ? program_.actors : std::vector<Thread>{}) {
      const uint32_t warp = step.action == Step::kBarrier ? 0 : thread.index / program_.warp_size;
      size_t& barrier = barriers[{thread.block, warp}];
      if (barrier == 0) barrier = add_event({});
      reach(thread, barrier);
    }
    const size_t lane_barrier = step.parts.empty() ? 0 : add_event({});
    for (const Part& part : step.parts) reach(part.thread, lane_barrier);
  }

  // Adds the events of one launch, and returns the event that ends it.
  size_t add_kernel(size_t host_step, size_t start) {
    kernel_start_ = start;
    threads_.clear();
    phase_ends_.clear();
    for (const Step& step : program_.host[host_step].kernel) {
      if (step.action == Step::kNumberedBarrier) {
        add_numbered_barrier(step);
      } else if (step.parts.empty() || step.action == Step::kSyncLanes) {
        add_rendezvous(step);
      } else {
        for (const Part& part : step.parts) add_part(step, part, host_step);
      }
    }
    const size_t end = add_after(start);
    for (size_t event = start; event < end; ++event) order_.add(event, end);
    return end;
  }

  // An atomic whose result is unused sees nothing.
  static bool reads_place_of(const Event& read, const Event& write) {
    return read.step.observes() && write.step.is_atomic() && write.step.writes() &&
           in_one_memory(read, write) && read.part.offset == write.part.offset;
  }

  // Whether `read` saw `write`, directly or through a chain of read-modify-writes.
  bool sees(const Event& read, const Event& write) const {
    return reads_place_of(read, write) && in_scope(read, write) &&
           (log_[read.part.log_slot] & write.part.value) != 0;
  }

  // Orders each release before `write` ahead of each acquire after `read`. With a barrier between
  // them, the fence and the access to the flag may be in different threads of a block.
  void add_synchronises_with(size_t write, size_t read) {
    const bool near = in_one_block(events_[write], events_[read]);
    const auto serves = [&](size_t event, size_t atomic) {
      const Step& step = events_[event].step;
      return (event == atomic || step.action == Step::kFence) && (near || !step.block_scope);
    };
    for (size_t release = 0; release < events_.size(); ++release) {
      if (!events_[release].step.releases || !serves(release, write)) continue;
      if (!within_block_.holds(release, write)) continue;
      releases_seen_.emplace_back(release, read);
      for (size_t acquire = 0; acquire < events_.size(); ++acquire) {
        if (!events_[acquire].step.acquires || !serves(acquire, read)) continue;
        if (within_block_.holds(read, acquire)) with_synchronisation_.add(release, acquire);
      }
    }
  }

  void add_all_synchronises_with() {
    for (size_t read = 0; read < events_.size(); ++read) {
      for (size_t write = 0; write < events_.size(); ++write) {
        if (sees(events_[read], events_[write])) add_synchronises_with(write, read);
      }
    }
  }

  static bool conflict(const Event& a, const Event& b) {
    if (!in_one_memory(a, b) || (!a.step.writes() && !b.step.writes())) return false;
    if (a.step.is_atomic() && b.step.is_atomic() && in_scope(a, b)) return false;
    return a.covers(b.part.offset) || b.covers(a.part.offset);
  }

  static bool store_the_same(const Event& a, const Event& b) {
    if (!a.step.stores() || !b.step.stores()) return false;
    for (uint32_t byte = 0; byte < kMemoryBytes; ++byte) {
      if (a.covers(byte) && b.covers(byte) && a.stored_at(byte) != b.stored_at(byte)) return false;
    }
    return !a.is_copy && !b.is_copy;
  }

  Verdict order_of(size_t first, size_t second) const {
    if (order_.holds(first, second) || with_synchronisation_.holds(first, second))
      return Verdict::kClean;
    const bool lacks_only_a_fence =
        std::any_of(releases_seen_.begin(), releases_seen_.end(), [&](const auto& seen) {
          return with_synchronisation_.holds(first, seen.first) &&
                 within_block_.holds(seen.second, second);
        });
    return lacks_only_a_fence ? Verdict::kWarning : Verdict::kError;
  }

  // An atomic write that a thread has seen precedes what that thread then does to its location.
  Verdict coherent_order_of(size_t first, size_t second) const {
    if (!lenient_ && events_[second].step.is_atomic()) return order_of(first, second);
    const Event& write = events_[first];
    const bool anyone_sees = std::any_of(events_.begin(), events_.end(),
                                         [&](const Event& read) { return sees(read, write); });
    Verdict best = order_of(first, second);
    for (size_t index = 0; anyone_sees && index < events_.size(); ++index) {
      const Event& read = events_[index];
      if (lenient_ ? reads_place_of(read, write) : sees(read, write)) {
        best = std::min(best, order_of(index, second));
      }
      // An update that sees a write takes its place, even against an atomic of narrower scope.
      const bool replaces = sees(read, write) && read.step.writes();
      if (lenient_ && replaces && events_[second].step.is_atomic()) return Verdict::kClean;
    }
    return best;
  }

  Verdict verdict_on(size_t a, size_t b) const {
    const Verdict worst =
        store_the_same(events_[a], events_[b]) ? Verdict::kWarning : Verdict::kError;
    return std::min({worst, coherent_order_of(a, b), coherent_order_of(b, a)});
  }

  const Program& program_;
  const std::vector<uint32_t>& log_;
  bool lenient_;
  std::vector<Event> events_;
  Relation within_block_;  // program order, barriers, __syncwarp, and waits for copies
  Relation order_;         // those, and streams
  Relation with_synchronisation_;
  std::vector<std::pair<size_t, size_t>> releases_seen_;  // from a release to a read that sees it
  size_t kernel_start_ = 0;
  std::map<std::pair<uint32_t, uint32_t>, Progress> threads_;
  std::map<uint32_t, size_t> phase_ends_;  // by mbarrier
  size_t host_ = 0;
  std::array<size_t, kStreams> last_in_stream_ = {};
  std::array<size_t, kEvents> recorded_ = {};
};

}  // namespace

Verdicts judge(const Program& program, const std::vector<uint32_t>& log) {
  return {Oracle(program, log, true).verdict(), Oracle(program, log, false).verdict()};
}

}  // namespace warplab::races
