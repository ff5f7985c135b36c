#include "simulator/cost/model.hpp"

#include <cmath>
#include <numeric>

#include "simulator/cost/limits.hpp"
#include "simulator/cost/look_back.hpp"

namespace warplab::sim {
namespace {

// A replay has about this many instructions, or else two waves of blocks.
constexpr double kInstructionsToReplay = 70'000;

double weight_of(const BlockRecording& block) { return block.instructions * block.whole; }

// Times one launch, on the multiprocessor that gets most blocks.
class LaunchModel {
 public:
  LaunchModel(const LaunchRecording& launch, const CardProfile& profile, Surroundings surroundings,
              double written_back)
      : launch_(launch),
        profile_(profile),
        surroundings_(std::move(surroundings)),
        written_back_(written_back),
        blocks_((launch.blocks + profile.multiprocessors - 1) / profile.multiprocessors),
        residence_(residence_of(launch, profile)) {
    const double held =
        static_cast<double>(std::min(blocks_, residence_.blocks) *
                            (launch.shared_bytes + profile.reserved_shared_bytes()));
    surroundings_.multiprocessors =
        static_cast<double>(launch.blocks) / static_cast<double>(blocks_);
    surroundings_.l1_bytes = std::max(0.0, profile.l1_bytes - held);
    for (const Stretch& stretch : launch.stretches)
      phases_.push_back(split_into_phases(stretch, profile));
    choose_blocks();
  }

  LaunchTime run() {
    const Outcome outcome = settle_memory_queues();
    const double cycles = std::max({outcome.cycles, all_units_together(outcome), heaviest_alone()});
    LaunchTime time = describe_limits(launch_, profile_, outcome.replay,
                                      {.cycles = cycles,
                                       .replayed_share = 1 / scale_,
                                       .memory_cycles = outcome.memory_cycles,
                                       .polling_cycles = outcome.polling_cycles});
    time.modelled_seconds += cycles / profile_.cycles_per_second;
    return time;
  }

 private:
  struct Outcome {
    Replay replay;
    double cycles;
    double memory_cycles;  // that device memory would need alone
    double write_share;    // of those
    double polling_cycles = 0;
  };

  // Takes blocks at even steps through the samples, from the lightest to the heaviest.
  void choose_blocks() {
    std::vector<const BlockRecording*> samples;
    samples.reserve(launch_.samples.size());
    for (const BlockRecording& sample : launch_.samples) samples.push_back(&sample);
    std::ranges::stable_sort(samples, {},
                             [](const BlockRecording* any) { return weight_of(*any); });
    heaviest_ = samples.back();
    // In the simulator the first few blocks draw most tickets. On a card all that fit draw as many.
    const bool has_drawn_most =
        16 * weight_of(*heaviest_) >=
        launch_.instructions_of_a_block * static_cast<double>(launch_.blocks);
    shares_work_ = launch_.draws_work && (blocks_ <= residence_.blocks || has_drawn_most);
    if (shares_work_) samples = {heaviest_};

    double all = 0;
    double recorded = 0;
    for (const BlockRecording* sample : samples) {
      all += sample->blocks;
      recorded += sample->blocks * sample->instructions;
    }
    const uint64_t wave = residence_.blocks;
    const auto waves = static_cast<uint64_t>(std::max(
        2.0, kInstructionsToReplay * all / std::max(recorded, all) / static_cast<double>(wave)));
    const uint64_t count = std::min(blocks_, waves * wave + blocks_ % wave);
    double chosen_instructions = 0;
    for (uint64_t i = 0; i < count; ++i) {
      constexpr double kGoldenRatio = 0.6180339887;
      double position = all * std::fmod(0.5 + kGoldenRatio * static_cast<double>(i), 1.0);
      const auto sample =
          std::find_if(samples.begin(), samples.end() - 1,
                       [&](const BlockRecording* any) { return (position -= any->blocks) < 0; });
      chosen_.push_back(*sample);
      chosen_instructions += (*sample)->instructions;
    }
    whole_ = launch_.instructions_of_a_block * static_cast<double>(count) /
             std::max(chosen_instructions, 1.0);
    scale_ = whole_ * static_cast<double>(blocks_) / static_cast<double>(count);
  }

  // The slice of L2 that holds a queue of atomics has its share of all other accesses to serve too.
  double busiest_unit(const Replay& replay) const {
    const LineTime total = replay.total();
    const double others = total.of(Unit::kToL2);
    const double atomics = total.of(Unit::kAtomics);
    return scale_ *
           std::max({atomics + std::min(atomics, profile_.atomic_interference * others),
                     total.of(Unit::kIssue), total.of(Unit::kToL2), total.of(Unit::kLoadStore)});
  }

  // The queues between the units are short, so units that are nearly as busy as the busiest hold it
  // up. A replay has no such queues.
  double all_units_together(const Outcome& outcome) const {
    const LineTime total = outcome.replay.total();
    double sum = std::pow(outcome.memory_cycles, profile_.overlap_exponent);
    for (const Unit unit : {Unit::kIssue, Unit::kLoadStore, Unit::kWarpSync, Unit::kToL2})
      sum += std::pow(scale_ * total.of(unit), profile_.overlap_exponent);
    return std::pow(sum, 1 / profile_.overlap_exponent);
  }

  Outcome replay_with(double queue_cycles) {
    surroundings_.queue_cycles = queue_cycles;
    Outcome outcome{replay_blocks(profile_, surroundings_, launch_, phases_, residence_, chosen_)};
    const Replay& replay = outcome.replay;
    outcome.cycles = whole_ * (replay.cycles + static_cast<double>(blocks_ - chosen_.size()) *
                                                   replay.cycles_for_a_block);
    outcome.cycles = std::max(outcome.cycles, busiest_unit(replay));
    const double to_cycles = scale_ * surroundings_.multiprocessors * profile_.cycles_per_second;
    const double writing =
        to_cycles * profile_.memory_seconds(0, written_back_ * replay.bytes_written);
    outcome.memory_cycles = to_cycles * profile_.memory_seconds(replay.bytes_read, 0) + writing;
    outcome.write_share = writing / std::max(outcome.memory_cycles, 1.0);
    if (replay.handovers.empty() || launch_.blocks == 1) return outcome;

    const double places =
        std::min(static_cast<double>(launch_.blocks),
                 static_cast<double>(residence_.blocks * profile_.multiprocessors));
    const double handovers =
        static_cast<double>(replay.handovers.size()) * scale_ * surroundings_.multiprocessors;
    const double waiting =
        handovers * cycles_for_a_handover({launch_.polling, replay.handovers, places,
                                           outcome.cycles * std::min(1.0, places / handovers)},
                                          profile_);
    outcome.polling_cycles = std::max(0.0, waiting - outcome.cycles);
    outcome.cycles += outcome.polling_cycles;
    return outcome;
  }

  // A load waits for q * u / (1 - s * u) cycles in the queues of device memory, where u is its
  // utilisation, and that in turn depends on the waits. The launch's time is close to linear in the
  // wait, so a few replays find the one at which the two agree.
  Outcome settle_memory_queues() {
    constexpr int kMostReplays = 4;
    constexpr double kLongestWait = 20'000;
    double wait = profile_.read_queue_cycles;
    Outcome outcome = replay_with(wait);
    double slope = outcome.cycles / (2 * profile_.memory_cycles);
    for (int replays = 1;; ++replays) {
      const double busy = outcome.memory_cycles;
      const double queue =
          profile_.read_queue_cycles + profile_.write_queue_cycles * outcome.write_share;
      const double spare = outcome.cycles - slope * wait - profile_.queue_saturation * busy;
      const double agreed =
          std::min(kLongestWait,
                   (std::sqrt(spare * spare + 4 * slope * queue * busy) - spare) / (2 * slope));
      const double cycles = outcome.cycles + slope * (agreed - wait);
      if (replays == kMostReplays ||
          (replays > 1 && std::abs(cycles / outcome.cycles - 1) < 0.03) ||
          std::abs(agreed - wait) < 1) {
        outcome.cycles = std::max(cycles, busy);
        return outcome;
      }
      Outcome next = replay_with(agreed);
      slope = std::max((next.cycles - outcome.cycles) / (agreed - wait), outcome.cycles * 1e-7);
      outcome = std::move(next);
      wait = agreed;
    }
  }

  // A rare heavy block can outlast all the others.
  double heaviest_alone() {
    if (shares_work_ || weight_of(*heaviest_) < 1.5 * launch_.instructions_of_a_block) return 0;
    surroundings_.multiprocessors = 1;
    return heaviest_->whole *
           replay_blocks(profile_, surroundings_, launch_, phases_, residence_, {&heaviest_, 1})
               .cycles;
  }

  const LaunchRecording& launch_;
  const CardProfile& profile_;
  Surroundings surroundings_;
  double written_back_;
  uint64_t blocks_;  // that the multiprocessor runs
  Residence residence_;
  std::vector<std::vector<Phase>> phases_;
  std::vector<const BlockRecording*> chosen_;
  const BlockRecording* heaviest_ = nullptr;
  bool shares_work_ = false;
  double whole_ = 1;  // how much longer an average block is than what is replayed of a chosen one
  double scale_ = 1;  // likewise for all the multiprocessor's work
};

}  // namespace

// L2 still holds a buffer if little has passed through it since. Blocks that together load more
// than a whole buffer share it, and only the first has to fetch it.
CardModel::L2Outcome CardModel::pass_through_l2(const std::vector<BufferUse>& buffers) {
  const double capacity = profile_.l2_share * profile_.l2_bytes;
  const auto chance_of_eviction = [&](double bytes) {
    return 1 - 1 / (1 + std::pow(bytes / capacity, 8));
  };
  double footprint = 0;
  for (const BufferUse& buffer : buffers) {
    footprint += std::min(buffer.size, std::max({buffer.bytes_loaded, buffer.bytes_stored,
                                                 kLineBytes * buffer.lines_loaded,
                                                 kLineBytes * buffer.lines_stored}));
  }
  const double middle = bytes_through_l2_ + footprint / 2;
  bytes_through_l2_ += footprint;

  L2Outcome outcome;
  double written = 0;
  for (const BufferUse& buffer : buffers) {
    const auto [last_use, is_new] = last_uses_.try_emplace(buffer.id, middle);
    const double gone =
        is_new ? 1 : chance_of_eviction(middle - std::exchange(last_use->second, middle));
    const auto first_to_use = [&](double bytes) {
      return std::min(1.0, buffer.size / std::max(bytes, 1.0));
    };
    const auto sparsity = [&](double bytes) {
      return std::clamp(2 - 2 * bytes / buffer.size, 0.0, 1.0);
    };
    outcome.buffers.push_back({gone * first_to_use(buffer.bytes_loaded),
                               gone * first_to_use(buffer.bytes_stored),
                               chance_of_eviction(footprint), sparsity(buffer.bytes_loaded),
                               sparsity(buffer.bytes_stored)});
    written += outcome.buffers.back().store_misses * buffer.bytes_stored;
  }
  if (written == 0) return outcome;
  // The last that is written stays in L2, until later work needs the room.
  const double dirty = dirty_bytes_ + written;
  dirty_bytes_ = std::min(dirty, profile_.dirty_share * profile_.l2_bytes);
  outcome.written_back = (dirty - dirty_bytes_) / written;
  return outcome;
}

void CardModel::spend(double seconds) {
  if (seconds_ == 0) seconds_ = profile_.call_seconds;
  seconds_ += seconds;
  is_busy_ = true;
}

LaunchTime CardModel::add(const LaunchRecording& launch) {
  L2Outcome l2 = pass_through_l2(launch.buffers);
  LaunchTime time;
  if (!launch.samples.empty() && !launch.lines.empty())
    time = LaunchModel(launch, profile_, {.buffers = std::move(l2.buffers)}, l2.written_back).run();
  spend(time.modelled_seconds);
  return time;
}

void CardModel::add(const TransferRecording& transfer) {
  const L2Outcome l2 = pass_through_l2(transfer.buffers);
  double read = 0;
  double written = 0;
  for (size_t i = 0; i < transfer.buffers.size(); ++i) {
    read += l2.buffers[i].load_misses * transfer.buffers[i].bytes_loaded;
    written += l2.buffers[i].store_misses * transfer.buffers[i].bytes_stored * l2.written_back;
  }
  const double through_l2 = transfer.bytes / kSectorBytes * profile_.store_sector_cycles /
                            profile_.multiprocessors / profile_.cycles_per_second;
  spend(profile_.launch_seconds +
        (transfer.crosses_to_host ? transfer.bytes / profile_.host_bytes_per_second
                                  : std::max(through_l2, profile_.memory_seconds(read, written))));
}

void CardModel::add(const WaitRecording& wait) {
  if (std::exchange(is_busy_, false)) seconds_ += profile_.wait_seconds;
  if (wait.frees_pages) seconds_ += profile_.free_seconds;
}

double seconds_for(const Workload& workload, const CardProfile& profile) {
  CardModel card(profile);
  for (const Recording& recording : workload.recordings)
    std::visit([&](const auto& any) { card.add(any); }, recording);
  return card.seconds();
}

}  // namespace warplab::sim
