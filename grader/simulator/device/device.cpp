#include "simulator/device/device.hpp"

#include "simulator/checkers/host_calls.hpp"
#include "simulator/checkers/rereads.hpp"
#include "simulator/checkers/skip_counter.hpp"
#include "simulator/checkers/wavefront_checker.hpp"
#include "simulator/device/undo_log.hpp"
#include "simulator/device/variables.hpp"
#include "simulator/exec/cores.hpp"
#include "simulator/trace/passages.hpp"
#include "simulator/trace/tracer.hpp"

namespace warplab::sim {
namespace {

// Setting a launch up takes about as long as this many instructions.
constexpr uint64_t kLaunchInstructions = 1000;

// Adds the checkers that every block has, even an unchecked one.
void add_basic_checkers(Observers& observers, Findings& findings) {
  add_bounds_checker(observers, findings);
  add_stop_checker(observers, findings);
}

}  // namespace

Device::Device(DeviceSetup setup)
    : setup_(std::move(setup)),
      calls_(*setup_.vector_unit),
      findings_(calls_, setup_.locate, either_program().warp_size(), setup_.severities),
      account_(setup_.limits.bookkeeping_bytes) {
  // A rule may limit a count that grows when lanes part, such as one atomic for each warp.
  if (setup_.counts_usage && setup_.checked != nullptr) setup_.checked->keep_lanes_together();
  add_observers();
  if (setup_.checked != nullptr) load_variables(*setup_.checked);
  if (setup_.optimised != nullptr) load_variables(*setup_.optimised);
}

Device::~Device() = default;

void Device::add_observers() {
  const bool takes_samples = setup_.checks != Checks::kAll && setup_.checks != Checks::kNone;
  add_basic_checkers(unchecked_, findings_);
  if (setup_.counts_usage) add_usage_counters(checked_, unchecked_, usage_);
  if (setup_.profile != nullptr) {
    meter_ = std::make_unique<CostMeter>(*setup_.profile, calls_, setup_.optimised == nullptr);
    if (setup_.keeps_workload) meter_->keep_workload();
    meter_->add_to(setup_.optimised == nullptr ? checked_ : metered_);
    if (setup_.checked == nullptr) add_basic_checkers(metered_, findings_);
  }
  if (setup_.checked == nullptr || setup_.skips_kernels || setup_.checks == Checks::kNone) return;

  if (setup_.checks >= Checks::kTimeOnly || setup_.passages != nullptr) {
    add_basic_checkers(checked_, findings_);
  } else {
    findings_.on_each_error([this] { checked_.wants_warps_in_order = true; });
    add_checkers(checked_, findings_, taints_);
    checked_.add(coverage_);
    if (setup_.schedule != Schedule::kLockstep) rereads_ = &checked_.emplace<Rereads>(findings_);
  }
  if (setup_.passages != nullptr) add_passage_counter(checked_, *setup_.passages, calls_);
  if (setup_.trace != nullptr) add_tracer(checked_, *setup_.trace, findings_, timeline_);
  if (!takes_samples) return;

  const bool tracks_unset = !setup_.checked->options().optimised;
  auto& footprints =
      unchecked_.emplace<Footprints>(findings_, unchecked_, tracks_unset ? &taints_ : nullptr);
  checked_.add(footprints);
  sampler_ = std::make_unique<BlockSampler>(BlockSampler::Setup{
      checked_, unchecked_, footprints, setup_.optimised == nullptr ? meter_.get() : nullptr,
      setup_.sample_instructions, setup_.lets_blocks_overtake, setup_.checks == Checks::kEstimate});
}

std::optional<Finding> Device::take_reread() {
  return rereads_ != nullptr ? rereads_->take() : std::nullopt;
}

void Device::add_checkers(Observers& observers, Findings& findings, GlobalTaints& taints) {
  add_race_checker(observers, findings, timeline_, account_, setup_.limits.shadowed_bytes);
  // These checkers would raise false alarms on optimised code, since an optimiser may compute with
  // uninitialised values and move the branches around barriers.
  if (!setup_.checked->options().optimised) {
    add_unset_copy_checker(observers, findings, taints);
    add_unset_checker(observers, findings, taints);
    auto& skip_counter = observers.emplace<SkipCounter>();
    add_barrier_checker(observers, findings, skip_counter);
    add_warp_mask_checker(observers, findings, skip_counter);
    if (findings.warp_size() == 64) add_wavefront_checker(observers, findings);
  }
  add_basic_checkers(observers, findings);
}

// Allocates and initialises a program's variables. The optimised program reuses those that the
// checked one also has.
void Device::load_variables(Program& program) {
  std::vector<std::pair<const GlobalVariable*, Region*>> fresh;
  for (GlobalVariable& variable : program.globals()) {
    const bool shares = &program == setup_.optimised && setup_.checked != nullptr &&
                        is_named_in_source(*variable.syntax);
    if (const auto address =
            shares ? setup_.checked->global_address(variable.module, variable.syntax->name)
                   : std::nullopt) {
      variable.address = *address;
      continue;
    }
    Region* region = allocate({.space = variable.syntax->space,
                               .size = variable.syntax->bytes,
                               .name = source_name(variable.syntax->name),
                               .type = program.type_of(variable.module, *variable.syntax)});
    if (region == nullptr) throw std::bad_alloc();
    if (variable.syntax->is_managed && region->size != 0) share_with_host(*region);
    variable.address = region->address;
    fresh.emplace_back(&variable, region);
  }
  for (const auto& [variable, region] : fresh) initialise(program, *variable, *region);
}

void Device::share_with_host(Region& variable) {
  const Descriptor& file = variable_files_[variable.index] = make_memory_file(variable.size);
  variable.bytes = Pages::of_file(file.get(), variable.size);
  variable.origin = Region::kManagedVariable;
}

int Device::file_behind(const Region& variable) const {
  const auto file = variable_files_.find(variable.index);
  return file == variable_files_.end() ? -1 : file->second.get();
}

std::optional<KernelPair> Device::find_kernel(const std::string& symbol, uint32_t ordinal) const {
  KernelPair pair;
  if (setup_.checked != nullptr) {
    pair.checked = setup_.checked->find_kernel(symbol, ordinal);
    if (pair.checked == nullptr) return std::nullopt;
  }
  if (setup_.optimised != nullptr) {
    pair.optimised = setup_.optimised->find_kernel(symbol, ordinal);
    if (pair.optimised == nullptr ||
        pair.optimised->parameter_bytes != pair.either().parameter_bytes)
      return std::nullopt;
  }
  return pair;
}

std::optional<uint64_t> Device::find_variable(const std::string& symbol, uint32_t ordinal) const {
  const GlobalVariable* variable = either_program().find_global(symbol, ordinal);
  if (variable == nullptr) return std::nullopt;
  return variable->address;
}

Region* Device::allocate(Region region) {
  if (region.origin != Region::kHarness) {
    if (region.size > free_bytes()) return nullptr;
    allocated_bytes_ += region.size;
  }
  if (region.bytes.empty()) region.bytes = Pages(region.size);
  return &memory_.add(std::move(region));
}

Region* Device::allocate_in_place_of(Region& freed, Region region) {
  if (!DeviceMemory::fits_any_place(region.size) || region.size == 0)
    return allocate(std::move(region));
  region.address = freed.address;
  region.index = freed.index;
  taints_.forget(freed);
  return &(freed = std::move(region));
}

void Device::free(Region& region, const HostCall& call) {
  checked_.on_free(region);
  if (region.origin != Region::kHarness) allocated_bytes_ -= region.size;
  region.bytes = {};
  region.freed = true;
  region.freed_at = call;
}

// The checkers must not see the gaps between the rows, whereas the card does all the rows at once.
void Device::announce(const Transfer& transfer, const protocol::Rows& rows) {
  Transfer part = transfer;
  for (uint64_t row = 0; row <= rows.more; ++row) {
    checked_.on_transfer(part);
    part.to.offset += rows.to_pitch;
    part.from.offset += rows.from_pitch;
  }
  Transfer whole = transfer;
  whole.bytes = rows.total(transfer.bytes);
  if (meter_) meter_->add_transfer(whole);
  if (transfer.to.region != nullptr) launch_cache_.note_write(*transfer.to.region);
}

bool Device::spend(uint64_t instructions) {
  const bool enough = instructions <= allowance_;
  allowance_ -= std::min(instructions, allowance_);
  return enough;
}

double Device::seconds_so_far() const {
  constexpr double kLaunchSeconds = 2e-6;
  constexpr double kInstructionSeconds = 1e-12;  // with every multiprocessor busy
  if (meter_) return meter_->cost().modelled_seconds;
  return static_cast<double>(launches_.size()) * kLaunchSeconds +
         static_cast<double>(instructions_) * kInstructionSeconds;
}

bool Device::launch(const KernelPair& kernel, const LaunchRequest& request) {
  Launch launch{&kernel.either(), request.grid, request.block, request.dynamic_shared_bytes,
                request.call};
  if (!check_launch(findings_, setup_.spec, launch, kernel.allowed_dynamic_shared,
                    request.cooperative))
    return false;
  launch.operation = timeline_.begin(request.stream);
  launches_.push_back({launch.kernel->function->name, launch.grid.count(), launch.block.count(),
                       launch.grid, launch.call, launch.kernel->depends_on_order,
                       launch.kernel->blocks_may_wait});
  spend(kLaunchInstructions);
  if (setup_.skips_kernels) {
    if (setup_.on_skipped_launch) setup_.on_skipped_launch(memory_);
    return true;
  }

  Region parameters{.space = Space::kParameter,
                    .address = kParameterBase,
                    .size = launch.kernel->parameter_bytes};
  parameters.bytes = Pages(parameters.size);
  std::copy_n(request.parameters.begin(),
              std::min<size_t>(request.parameters.size(), parameters.size),
              parameters.bytes.data());

  if (kernel.optimised != nullptr) {
    launch.kernel = kernel.optimised;
    measure(launch, parameters);
  }
  if (kernel.checked != nullptr) {
    launch.kernel = kernel.checked;
    for (const ptx::Declaration& pointer : launch.kernel->pointers)
      launch.pointers.push_back(read_at<uint64_t>(parameters.bytes.data() + pointer.offset));
    std::vector<Finding> in_other_orders = try_other_orders(launch, parameters);
    check_or_replay(launch, parameters);
    if (findings_.errors() != 0) in_other_orders.clear();
    for (Finding& finding : in_other_orders) findings_.adopt(std::move(finding));
  }
  return true;
}

template <typename Run>
void Device::execute(const Program& program, const Launch& launch, Region& parameters,
                     const Observers& observers, std::string& output, Run run) {
  const bool checking = &program == setup_.checked;
  const Schedule schedule = checking ? setup_.schedule : Schedule::kLockstep;
  // Under the other schedules each lane runs alone, and each of its instructions counts as a warp
  // instruction. The limits are scaled up to match, unless that goes only for a sample of blocks.
  const uint64_t scale = schedule == Schedule::kLockstep || sampler_ ? 1 : program.warp_size();
  Limits limits = setup_.limits;
  limits.instructions = std::min({limits.instructions, allowance_, UINT64_MAX / scale}) * scale;

  limits.instructions_between_blocks =
      std::min(limits.instructions_between_blocks, UINT64_MAX / scale) * scale;

  uint64_t memory_faults = 0;
  Machine machine({launch, calls_.enter_kernel(program, *launch.kernel->function), memory_, calls_,
                   parameters, account_, output, memory_faults, limits, schedule,
                   seed_for(launch, setup_.seed), setup_.absent_lane_value});
  const auto report_progress = [&](uint64_t blocks_done) {
    if (setup_.on_progress)
      setup_.on_progress(
          {launch.kernel->function->name, launches_.size(), blocks_done, launch.grid.count()});
  };
  // After an error a loop may well be endless, and then gets only an eighth of the scaled
  // allowance.
  const size_t errors = findings_.errors();
  machine.on_limit_check = [&] {
    if (scale != 1 && allowance_ != UINT64_MAX && findings_.errors() != errors)
      machine.limits.instructions = limits.instructions / 8;
    report_progress(machine.blocks_started - 1);
  };
  Scheduler scheduler(machine, observers, launch.resident_blocks(setup_.spec));
  observers.on_launch(launch);
  run(machine, scheduler);
  report_progress(launch.grid.count());
  instructions_ += machine.instructions / scale;
  spend(machine.instructions / scale);
}

void Device::check(Launch launch, Region& parameters) {
  const uint64_t blocks = launch.grid.count();
  launch.order = BlockOrder::under(setup_.schedule, blocks, seed_for(launch, setup_.seed));
  launch.first_serial = next_serial_;
  const Observers& observers = setup_.checks == Checks::kNone ? unchecked_ : checked_;
  execute(*setup_.checked, launch, parameters, observers, output_,
          [&](Machine& machine, Scheduler& scheduler) {
            if (sampler_)
              sampler_->run(machine, scheduler);
            else if (setup_.checks == Checks::kNone && can_spread_over_cores(machine))
              run_on_cores(machine, unchecked_, blocks, setup_.cores);
            else
              scheduler.run(blocks);
          });
  if (sampler_ && meter_ && setup_.optimised == nullptr) meter_->finish_launch(launch);
  next_serial_ += static_cast<uint32_t>(blocks);
}

void Device::check_or_replay(const Launch& launch, Region& parameters) {
  if (!setup_.caches_launches || setup_.schedule == Schedule::kRandom)
    return check(launch, parameters);
  const uint64_t saved = launch_cache_.run_or_replay(launch, parameters, [&] {
    const uint64_t start = instructions_;
    const size_t printed = output_.size();
    check(launch, parameters);
    const bool repeats = !launch.kernel->features.reads_clock && output_.size() == printed &&
                         findings_.errors() == 0;
    return repeats ? std::optional(instructions_ - start) : std::nullopt;
  });
  instructions_ += saved;
  spend(saved);
}

void Device::measure(Launch launch, Region& parameters) {
  launch.order = {launch.grid.count()};
  const auto run = [&](Machine& /*machine*/, Scheduler& scheduler) {
    scheduler.run(launch.grid.count());
    meter_->count_timed_blocks(1);
    meter_->finish_launch(launch);
  };
  if (setup_.checked == nullptr)
    return execute(*setup_.optimised, launch, parameters, metered_, output_, run);

  Observers observers;
  meter_->add_to(observers);
  const UndoLog& undo = observers.emplace<UndoLog>();
  std::string unwanted_output;
  try {
    execute(*setup_.optimised, launch, parameters, observers, unwanted_output, run);
  } catch (const Stopped&) {
    // The launch has no cost to report. The checked run that follows says what is wrong with it.
  }
  undo.restore();
}

}  // namespace warplab::sim
