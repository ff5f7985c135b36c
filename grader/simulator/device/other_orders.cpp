// Tries a launch under other schedules. A kernel that uses the result of an atomic may take another
// path when another thread wins a lock or a ticket, and one that polls may read before another
// block has written. So before such a launch runs, it is tried under several schedules. Each trial
// has checkers of its own, and its stores are undone.
#include "simulator/device/device.hpp"
#include "simulator/device/undo_log.hpp"
#include "simulator/exec/scheduler.hpp"

namespace warplab::sim {
namespace {

// A step is one instruction of one lane. A trial that runs out of steps still reports what it found
// until then.
constexpr uint64_t kStepsPerKernel = 8'000'000;
constexpr uint64_t kStepsPerTrial = 2'000'000;
constexpr uint64_t kStepsToSetUp = 20'000;

constexpr auto kOrders = std::to_array<std::pair<Schedule, uint64_t>>({
    {Schedule::kReverse, 0},
    {Schedule::kRandom, 1},
    {Schedule::kRandom, 2},
    {Schedule::kForward, 0},
    {Schedule::kRandom, 3},
    {Schedule::kRandom, 4},
    {Schedule::kRandom, 5},
    {Schedule::kRandom, 6},
});

}  // namespace

std::vector<Finding> Device::try_other_orders(const Launch& launch, Region& parameters) {
  const bool order_matters = launch.kernel->depends_on_order || launch.kernel->blocks_may_wait;
  if (!setup_.tries_other_orders || !order_matters || findings_.errors() != 0) return {};
  uint64_t& steps = trial_steps_[launch.kernel];
  for (const auto& [schedule, seed] : kOrders) {
    if (steps >= kStepsPerKernel) break;
    std::vector<Finding> found = try_order(launch, parameters, schedule, seed, steps);
    std::erase_if(found, [](const Finding& finding) {
      return finding.severity != Severity::kError || finding.kind == Kind::kTimeout;
    });
    for (Finding& finding : found) {
      note_order(finding, schedule, seed, setup_.severities);
      finding.cited_steps.reset();
    }
    if (found.empty()) continue;
    steps = kStepsPerKernel;
    return found;
  }
  return {};
}

std::vector<Finding> Device::try_order(Launch launch, Region& parameters, Schedule schedule,
                                       uint64_t seed, uint64_t& steps) {
  launch.order = BlockOrder::under(schedule, launch.grid.count(), seed_for(launch, seed));
  launch.first_serial = next_serial_;
  Findings findings(calls_, setup_.locate, findings_.warp_size(), setup_.severities);
  GlobalTaints taints(memory_, &taints_);
  Observers observers;
  add_checkers(observers, findings, taints);
  const UndoLog& undo = observers.emplace<UndoLog>();

  Limits limits = setup_.limits;
  limits.instructions = kStepsPerTrial;
  std::string output;
  uint64_t memory_faults = 0;
  Machine machine({launch, calls_.enter_kernel(*setup_.checked, *launch.kernel->function), memory_,
                   calls_, parameters, account_, output, memory_faults, limits, schedule,
                   seed_for(launch, seed), setup_.absent_lane_value});
  try {
    Scheduler scheduler(machine, observers, launch.resident_blocks(setup_.spec));
    observers.on_launch(launch);
    scheduler.run(launch.grid.count());
  } catch (const Stopped&) {
    // The findings say why.
  }
  undo.restore();
  steps += kStepsToSetUp + machine.instructions;
  return findings.collect();
}

}  // namespace warplab::sim
