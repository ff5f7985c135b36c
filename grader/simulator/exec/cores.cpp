#include "simulator/exec/cores.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "simulator/exec/scheduler.hpp"

namespace warplab::sim {
namespace {

// These are counts of warp instructions. They affect only speed, never an outcome.
constexpr uint64_t kMinWorkForThreads = 200'000;
constexpr uint64_t kWorkPerBatch = 100'000;
constexpr uint64_t kMinWorkPerTurn = 5'000;  // to pay for passing the turn to another core

struct Batch {
  uint64_t begin = 0;
  uint64_t end = 0;
};

// Hands out the blocks, and keeps track of whose turn it is.
class BlockQueue {
 public:
  BlockQueue(Batch all, uint64_t instructions, size_t cores)
      : rest_(all), cores_(cores), turn_(all.begin), instructions_(instructions) {}

  // The batch is empty once there are no more.
  Batch claim(uint64_t blocks) {
    const std::lock_guard lock(mutex_);
    const uint64_t left = failure_ ? 0 : rest_.end - rest_.begin;
    const uint64_t share = std::min(left, std::clamp<uint64_t>(left / (4 * cores_), 1, blocks));
    rest_.begin += share;
    return {rest_.begin - share, rest_.begin};
  }

  void finish(Batch batch, uint64_t instructions) {
    const std::lock_guard lock(mutex_);
    finished_[batch.begin] = {batch.end, instructions};
    while (!finished_.empty() && finished_.begin()->first == turn_) {
      instructions_ += finished_.begin()->second.second;
      turn_ = finished_.begin()->second.first;
      finished_.erase(finished_.begin());
    }
    changed_.notify_all();
  }

  // The turn usually comes within microseconds, sooner than a sleeping thread would wake.
  void wait_for_turn(Batch batch) {
    constexpr int kSpinsBeforeSleeping = 200;
    const auto has_come = [&] { return turn_ == batch.begin || failed_; };
    for (int look = 0; look < kSpinsBeforeSleeping && !has_come(); ++look)
      std::this_thread::yield();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, has_come);
    stop_if_failed();
  }

  void fail(const std::exception_ptr& failure) {
    const std::lock_guard lock(mutex_);
    if (!failed_.exchange(true)) failure_ = failure;
    changed_.notify_all();
  }
  void stop_if_failed() const {
    if (failed_) throw Stopped{};
  }
  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  // The instructions of all the blocks before the one whose turn it is.
  uint64_t instructions() const { return instructions_; }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  Batch rest_;
  size_t cores_;
  // Batches that ended before their turn: `begin` maps to `end` and the count of instructions.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> finished_;
  std::atomic<uint64_t> turn_;
  std::atomic<uint64_t> instructions_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

class Core final : public Turn {
 public:
  Core(const Execution& execution, BlockQueue& queue) : queue_(queue), machine_(execution) {
    machine_.turn = this;
    machine_.on_limit_check = [this] { queue_.stop_if_failed(); };
  }

  Machine& machine() { return machine_; }

  // False if the blocks are short and each waits for its turn. Such blocks run faster on one core.
  bool is_parallel_worthwhile() const { return is_parallel_worthwhile_; }

  void run(const Observers& observers, uint64_t end, bool is_helper) {
    try {
      Scheduler scheduler(machine_, observers, 1);
      for (uint64_t blocks = 1; is_parallel_worthwhile_ || !is_helper;) {
        batch_ = queue_.claim(blocks);
        if (batch_.begin == batch_.end) return;
        const uint64_t each = run_batch(scheduler, end) / (batch_.end - batch_.begin) + 1;
        is_parallel_worthwhile_ = !has_turn_ || each >= kMinWorkPerTurn;
        blocks = has_turn_ && is_parallel_worthwhile_ ? 1 : kWorkPerBatch / each + 1;
      }
    } catch (...) {
      queue_.fail(std::current_exception());
    }
  }

  void take() override {
    if (std::exchange(has_turn_, true)) return;
    queue_.wait_for_turn(batch_);
    count_earlier_blocks();
  }

 private:
  // Returns how many instructions the batch ran.
  uint64_t run_batch(Scheduler& scheduler, uint64_t end) {
    has_turn_ = false;
    machine_.instructions = machine_.last_block_end = earlier_ = 0;
    count_earlier_blocks();
    machine_.blocks_started = batch_.begin;
    scheduler.run(batch_.end - batch_.begin);
    if (batch_.end == end) {
      take();  // only now is the whole count known
      scheduler.check_limits_after_last_block();
    }
    const uint64_t instructions = machine_.instructions - earlier_;
    queue_.finish(batch_, instructions);
    return instructions;
  }

  void count_earlier_blocks() {
    const uint64_t before = std::exchange(earlier_, queue_.instructions());
    machine_.instructions += earlier_ - before;
    machine_.last_block_end += earlier_ - before;
    machine_.next_limit_check = 0;
  }

  BlockQueue& queue_;
  Machine machine_;
  Batch batch_;
  uint64_t earlier_ = 0;  // the part of machine_.instructions that is not this batch's
  bool has_turn_ = false;
  bool is_parallel_worthwhile_ = true;
};

}  // namespace

bool can_spread_over_cores(const Execution& execution) {
  const Kernel& kernel = *execution.launch.kernel;
  return execution.schedule == Schedule::kLockstep && !kernel.blocks_may_wait &&
         !kernel.features.syncs_grid && !kernel.features.reads_clock;
}

void run_on_cores(Machine& machine, const Observers& observers, uint64_t end, size_t cores) {
  cores = std::min<uint64_t>(cores, end - machine.blocks_started);
  BlockQueue queue({machine.blocks_started, end}, machine.instructions, cores);
  const uint64_t start = machine.instructions;
  Core first(machine, queue);
  std::vector<std::jthread> helpers;
  first.machine().on_limit_check = [&] {
    queue.stop_if_failed();
    machine.blocks_started = first.machine().blocks_started;
    if (machine.on_limit_check) machine.on_limit_check();
    if (first.machine().instructions - start < kMinWorkForThreads ||
        !first.is_parallel_worthwhile())
      return;
    while (helpers.size() + 1 < cores)
      helpers.emplace_back([&] { Core(machine, queue).run(observers, end, true); });
  };
  first.run(observers, end, false);
  helpers.clear();
  queue.rethrow_failure();
  machine.instructions = machine.last_block_end = queue.instructions();
  machine.blocks_started = end;
}

}  // namespace warplab::sim
