// Wholly random steps would nearly always race, and a verdict cannot show a second race behind the
// first. So these programs pass the ownership of memory from thread to thread, and only
// occasionally make a mistake in doing so.
#include "race_program.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "dice.hpp"

namespace warplab::races {
namespace {

// Only the first flag also gets plain accesses, and only the second gets atomic stores. So no bit
// of the third is ever overwritten, and threads can safely wait for one.
constexpr uint32_t kMixedFlag = kDataBytes;
constexpr uint32_t kStoredFlag = kDataBytes + 4;
constexpr uint32_t kAwaitedFlag = kDataBytes + 8;

class Generator {
 public:
  Generator(uint64_t seed, bool splits_barriers) : dice_(seed), splits_barriers_(splits_barriers) {}

  Program generate() {
    choose_threads();
    uses_flags_ = dice_.one_in(2);
    uses_shared_ = splits_barriers_ || dice_.one_in(2);
    smallest_access_ = dice_.pick({1U, 4U});
    const uint32_t launches = dice_.pick({1U, 1U, 1U, 2U, 3U, 4U});
    for (uint32_t i = 0; i < launches; ++i) {
      if (i != 0) change_stream();
      if (launches > 1 && dice_.one_in(4)) add_copy();
      add_launch(launches == 1 ? 2 + dice_.below(4) : 1 + dice_.below(2));
    }
    return std::move(program_);
  }

  bool had_enough_bits() const {
    return *std::max_element(bits_taken_.begin(), bits_taken_.end()) <= 32;
  }

 private:
  bool makes_mistake() { return dice_.one_in(12); }

  void choose_threads() {
    const uint32_t width = dice_.pick({32U, 64U});
    program_.warp_size = width;
    program_.blocks = dice_.pick({1U, 1U, 2U, 3U});
    program_.block_size = dice_.pick({width, width + 3, 2 * width, 2 * width + 1});
    for (uint32_t block = 0; block < program_.blocks; ++block) {
      for (const uint32_t index : {0U, 1U, 17U, width - 1, width, width + 2, 2 * width}) {
        if (index < program_.block_size && (index == 0 || !dice_.one_in(3))) {
          program_.actors.push_back({block, index});
        }
      }
    }
  }

  void change_stream() {
    const uint32_t from = std::exchange(stream_, dice_.below(kStreams));
    const uint32_t event = dice_.below(kEvents);
    const auto add = [&](HostStep::Action action, uint32_t stream) {
      program_.host.push_back({action, makes_mistake() ? dice_.below(kStreams) : stream, event});
    };
    const uint32_t way = dice_.below(6);
    if (way <= 2 && !makes_mistake()) add(HostStep::kRecordEvent, from);
    if (way <= 1) add(HostStep::kStreamAwaitsEvent, stream_);
    if (way == 2) add(HostStep::kAwaitEvent, 0);
    if (way == 3) add(dice_.pick({HostStep::kAwaitStream, HostStep::kAwaitDevice}), from);
  }

  void add_copy() {
    const uint32_t offset = dice_.below(kDataBytes);
    program_.host.push_back({.action = dice_.pick({HostStep::kCopyIn, HostStep::kCopyOut}),
                             .stream = stream_,
                             .offset = offset,
                             .bytes = 1 + dice_.below(kDataBytes - offset)});
    if (dice_.one_in(2)) change_stream();
  }

  void add_launch(uint32_t turns) {
    barriers_taken_ = 0;
    if (uses_flags_ && uses_shared_) {
      Step clear{.action = Step::kStore, .shared = true, .bytes = 16};
      for (uint32_t block = 0; block < program_.blocks; ++block) {
        clear.parts.push_back({{block, 0}, kDataBytes});
      }
      kernel_ = {clear, {Step::kBarrier}};
    }
    // Flags can order kernels that their streams do not.
    if (last_signal_.writes() && !last_signal_.shared && dice_.one_in(2)) {
      owners_ = {dice_.pick(program_.actors)};
      receive(last_signal_, owners_);
    } else {
      owners_ = some_threads();
    }
    for (uint32_t turn = 0; turn < turns; ++turn) {
      if (turn != 0) hand_over(some_threads());
      for (uint32_t count = 1 + dice_.below(2); count > 0; --count) {
        access(owners_);
        if (count > 1 || (has_copies_ && dice_.one_in(2))) wait_for_copies();
      }
      if (makes_mistake()) access({dice_.pick(program_.actors)});
    }
    if (uses_flags_ && dice_.one_in(3)) signal(owners_, false, false);
    program_.host.push_back({.stream = stream_, .kernel = std::exchange(kernel_, {})});
  }

  // Mostly one thread, and mostly near the present owners.
  std::vector<Thread> some_threads() {
    std::vector<Thread> threads;
    const uint32_t reach = dice_.below(uses_flags_ ? 4 : 12);
    const Thread near = owners_.empty() ? dice_.pick(program_.actors) : owners_[0];
    for (uint32_t wanted = dice_.pick({1U, 1U, 1U, 2U, 3U, 5U}); wanted > 0;) {
      const Thread thread = dice_.pick(program_.actors);
      if (reach > 1 && thread.block != near.block) continue;
      if (reach > 1 && reach % 2 == 0 && !in_one_warp({thread, near})) continue;
      if (std::count(threads.begin(), threads.end(), thread) == 0) threads.push_back(thread);
      --wanted;
    }
    return threads;
  }

  static bool in_one_block(const std::vector<Thread>& threads) {
    return std::all_of(threads.begin(), threads.end(),
                       [&](const Thread& thread) { return thread.block == threads[0].block; });
  }

  bool in_one_warp(const std::vector<Thread>& threads) const {
    return in_one_block(threads) && std::all_of(threads.begin(), threads.end(), [&](Thread thread) {
             return thread.index / program_.warp_size == threads[0].index / program_.warp_size;
           });
  }

  static Step step_of(Step::Action action, const std::vector<Thread>& threads) {
    Step step{action};
    for (const Thread& thread : threads) step.parts.push_back({thread});
    return step;
  }

  void access(const std::vector<Thread>& threads) {
    const bool alone = threads.size() == 1;
    Step step = step_of(dice_.one_in(3) == alone ? Step::kLoad : Step::kStore, threads);
    step.shared = uses_shared_ && !dice_.one_in(4);
    step.bytes = smallest_access_ << dice_.below(smallest_access_ == 1 ? 5 : 3);
    const bool on_flag = uses_flags_ && dice_.one_in(8);
    if (on_flag) {
      step.bytes = 4;
    } else if (dice_.one_in(5)) {
      step.action = dice_.pick({Step::kBlindUpdate, Step::kAtomicStore});
      step.bytes = dice_.pick({4U, 8U});
      step.block_scope = dice_.one_in(3);
    }

    const uint32_t places = (dice_.one_in(4) ? kDataBytes : std::max(8U, step.bytes)) / step.bytes;
    const uint32_t stride = step.action == Step::kStore ? dice_.below(2) : dice_.below(4) / 3;
    uint32_t place = dice_.below(places);
    const uint32_t value = dice_.pick({0x01010101U, 0x01010101U, 0x02020202U, 0x01020101U});
    for (Part& part : step.parts) {
      part.offset = on_flag ? kMixedFlag : place * step.bytes;
      part.value = on_flag ? 0 : makes_mistake() ? 0x02020202U : value;
      place = (place + stride) % (kDataBytes / step.bytes);
    }
    if (splits_barriers_ && step.action == Step::kStore && step.shared && step.bytes >= 4 &&
        !on_flag && dice_.one_in(2)) {
      step.action = Step::kCopy;
      for (Part& part : step.parts) part.value = kCopiedValue;
      has_copies_ = true;
    }
    kernel_.push_back(std::move(step));
  }

  void add_numbered(Step::Action action, const std::vector<Thread>& threads, uint32_t number) {
    kernel_.push_back(step_of(action, threads));
    kernel_.back().number = number;
  }

  void wait_for_copies() {
    if (!std::exchange(has_copies_, false)) return;
    const uint32_t later_groups = dice_.below(2);
    for (uint32_t groups = makes_mistake() ? 0 : 1 + later_groups; groups > 0; --groups)
      kernel_.push_back(step_of(Step::kCommit, owners_));
    add_numbered(Step::kWaitForCopies, owners_, later_groups + (makes_mistake() ? 1 : 0));
  }

  uint32_t warps_of(const std::vector<Thread>& threads) const {
    uint32_t warps = 0;
    for (const Thread& thread : threads) warps |= 1U << thread.index / program_.warp_size;
    return warps;
  }

  // The threads are in one block.
  void hand_over_by_split_barrier(std::vector<Thread> senders,
                                  const std::vector<Thread>& receivers) {
    const uint32_t number = ++barriers_taken_;
    const bool by_copies = has_copies_ && !dice_.one_in(4);
    if (!by_copies && !makes_mistake()) wait_for_copies();
    has_copies_ = false;
    if (senders.size() > 1 && dice_.one_in(4)) senders.pop_back();
    if (by_copies || dice_.one_in(2)) {
      add_numbered(by_copies ? Step::kArriveByCopies : Step::kArrive, senders, number);
      if (!makes_mistake()) add_numbered(Step::kAwaitPhase, receivers, number);
      return;
    }
    const uint32_t waiting =
        warps_of(makes_mistake() ? senders : receivers) | (dice_.one_in(3) ? warps_of(senders) : 0);
    kernel_.push_back({.action = Step::kNumberedBarrier,
                       .number = number,
                       .arriving_warps = (warps_of(senders) | warps_of(receivers)) & ~waiting,
                       .waiting_warps = waiting});
  }

  void hand_over(const std::vector<Thread>& next) {
    std::vector<Thread> all = next;
    for (const Thread& owner : owners_) {
      if (std::count(all.begin(), all.end(), owner) == 0) all.push_back(owner);
    }
    if (splits_barriers_ && in_one_block(all) && !dice_.one_in(4)) {
      hand_over_by_split_barrier(owners_, next);
      owners_ = next;
      return;
    }
    wait_for_copies();
    const std::vector<Thread> last = std::exchange(owners_, next);
    if (uses_flags_ && (!in_one_block(all) || dice_.one_in(2))) {
      const bool near = in_one_block(all) || makes_mistake();
      const bool shared = uses_shared_ && in_one_block(all) && dice_.one_in(2);
      std::vector<Thread> senders = last;
      if (dice_.one_in(4)) senders = pass_within_block(last);
      signal(senders, shared, near && dice_.one_in(2));
      receive(last_signal_, next);
      if (dice_.one_in(6)) owners_ = pass_within_block(next);
    } else if (in_one_warp(all) && !dice_.one_in(4)) {
      sync_lanes(all);
    } else if (!makes_mistake()) {
      kernel_.push_back({makes_mistake() ? Step::kSyncWarps : Step::kBarrier});
    }
  }

  // Makes thread 0 act for its block, with the fence either before or after the barrier.
  std::vector<Thread> pass_within_block(const std::vector<Thread>& threads) {
    if (dice_.one_in(2)) fence(threads, makes_mistake());
    kernel_.push_back({dice_.one_in(4) ? Step::kSyncWarps : Step::kBarrier});
    return {{threads[0].block, 0}};
  }

  void sync_lanes(std::vector<Thread> lanes) {
    if (dice_.one_in(3)) return kernel_.push_back({Step::kSyncWarps});
    if (lanes.size() > 1 && dice_.one_in(6)) lanes.erase(lanes.begin() + dice_.below(lanes.size()));
    if (lanes.size() < 3 || dice_.one_in(2)) {
      return kernel_.push_back(step_of(Step::kSyncLanes, lanes));
    }
    for (size_t i = lanes.size() - 1; i > 0; --i) {
      kernel_.push_back(step_of(Step::kSyncLanes, {lanes[i], lanes[i - 1]}));
    }
  }

  void fence(const std::vector<Thread>& threads, bool block_scope) {
    Step step = step_of(Step::kFence, threads);
    step.acquires = step.releases = true;
    step.block_scope = block_scope;
    kernel_.push_back(std::move(step));
  }

  void signal(const std::vector<Thread>& threads, bool shared, bool block_scope) {
    const uint32_t flag = dice_.pick({kMixedFlag, kStoredFlag, kAwaitedFlag, kAwaitedFlag});
    Step step = step_of(dice_.pick({Step::kUpdate, Step::kBlindUpdate}), threads);
    if (flag == kStoredFlag && dice_.one_in(2)) step.action = Step::kAtomicStore;
    step.shared = shared;
    step.block_scope = block_scope && dice_.one_in(2);
    step.releases = dice_.one_in(3);
    if (!step.releases && !makes_mistake()) fence(threads, block_scope);
    add_to_flag(step, flag);
    last_signal_ = kernel_.back();

    // Another thread's read-modify-write continues a release sequence, and its store ends it.
    if (dice_.one_in(5)) {
      Step other = step_of(flag == kStoredFlag ? Step::kAtomicStore : Step::kBlindUpdate,
                           {dice_.pick(program_.actors)});
      other.shared = shared;
      add_to_flag(other, flag);
    }
  }

  void receive(const Step& sent, const std::vector<Thread>& threads) {
    const uint32_t flag = sent.parts[0].offset;
    Step step = step_of(dice_.pick({Step::kAtomicLoad, Step::kUpdate}), threads);
    if (makes_mistake()) step.action = Step::kBlindUpdate;
    step.shared = sent.shared;
    step.block_scope =
        (sent.block_scope && dice_.one_in(2)) || (makes_mistake() && makes_mistake());
    step.acquires = dice_.one_in(3);
    if (flag == kAwaitedFlag) {
      // A wait logs only its last load, but its first can race too.
      step.action = Step::kAtomicLoad;
      add_to_flag(step, flag);
      step.action = Step::kAwait;
      for (Part& part : step.parts) {
        for (const Part& awaited : sent.parts) part.value |= awaited.value;
      }
    }
    add_to_flag(step, flag);
    if (!step.acquires && !dice_.one_in(4)) fence(threads, sent.block_scope || makes_mistake());
  }

  void add_to_flag(Step step, uint32_t flag) {
    uint32_t& bits_taken = bits_taken_[(flag - kDataBytes) / 4];
    for (Part& part : step.parts) {
      part.offset = flag;
      if (step.writes()) part.value = 1U << bits_taken++ % 32;
      if (step.observes()) part.log_slot = program_.log_slots++;
    }
    kernel_.push_back(std::move(step));
  }

  Dice dice_;
  bool splits_barriers_;
  bool has_copies_ = false;  // that the owners have not waited for
  uint32_t barriers_taken_ = 0;
  Program program_;
  bool uses_flags_ = false;
  bool uses_shared_ = false;
  uint32_t smallest_access_ = 1;
  uint32_t stream_ = 0;
  std::vector<Step> kernel_;
  std::vector<Thread> owners_;
  Step last_signal_;
  std::array<uint32_t, 3> bits_taken_ = {};
};

}  // namespace

Program random_program(uint64_t seed, bool splits_barriers) {
  for (Dice dice(seed);;) {
    Generator generator(dice.bits(), splits_barriers);
    Program program = generator.generate();
    if (generator.had_enough_bits()) return program;
  }
}

}  // namespace warplab::races
