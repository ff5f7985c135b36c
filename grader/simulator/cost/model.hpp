// From what a launch asks of each part of a card to the time that it takes.
#pragma once

#include "simulator/cost/atomic_queues.hpp"
#include "simulator/cost/occupancy.hpp"
#include "simulator/cost/sample.hpp"
#include "simulator/exec/observer.hpp"

namespace warplab::sim {

// `grid` stands for all the blocks of the launch.
LaunchCost model_launch(const Launch& launch, const Sample& grid, const AtomicQueues& atomics,
                        const CallTree& calls, const CardProfile& profile);

double transfer_seconds(const Transfer& transfer, const CardProfile& profile);

}  // namespace warplab::sim
