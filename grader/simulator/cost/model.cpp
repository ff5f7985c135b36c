#include "simulator/cost/model.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// PCI Express 5, sixteen lanes. No lab may copy to the host, so a profile does not measure it.
constexpr double kHostBytesPerSecond = 50e9;

// No warp waits for what the card does one at a time, so that overlaps well with the rest.
constexpr double kSerialNorm = 5;

// Fitted: a block of more than eight warps takes longer to replace, and a smaller one less long.
constexpr double kTurnoverCyclesPerWarp = 7.6;

// The time that one part of the card needs, and what to blame a line by.
struct Term {
  std::string_view name;
  std::string_view description;
  double seconds;
  double Tally::*cause;
};

using LineTallies = std::map<SourceLine, Tally>;

// A write costs what a copy takes beyond its read.
double memory_seconds(double read, double written, const CardProfile& profile) {
  const double per_read = 1 / profile.read_bytes_per_second;
  const double per_write = std::max(per_read, 2 / profile.copy_bytes_per_second - per_read);
  return read * per_read + written * per_write;
}

std::vector<Term> throughput_terms(const Tally& total, const Occupancy& occupancy,
                                   const CardProfile& profile) {
  // Turns cycles of all the blocks into seconds of the busiest multiprocessor.
  const double on_busiest =
      occupancy.blocks_on_busiest / occupancy.blocks / profile.cycles_per_second;
  const bool has_conflicts = 3 * total.bank_conflicts > total.load_store_cycles;
  const bool mostly_writes = total.memory_bytes_written > total.memory_bytes_read;

  return {
      {"issue", "the number of instructions",
       total.issue_slots / profile.slots_per_cycle * on_busiest, &Tally::issue_slots},
      {"load_store", has_conflicts ? "bank conflicts" : "the rate of loads, stores and shuffles",
       total.load_store_cycles * on_busiest,
       has_conflicts ? &Tally::bank_conflicts : &Tally::load_store_cycles},
      {"l2", "L2 cache bandwidth",
       total.l2_bytes * std::max(1 / profile.l2_bytes_per_second,
                                 on_busiest / profile.multiprocessor_bytes_per_cycle),
       &Tally::l2_bytes},
      {"memory", "memory bandwidth",
       memory_seconds(total.memory_bytes_read, total.memory_bytes_written, profile),
       mostly_writes ? &Tally::memory_bytes_written : &Tally::memory_bytes_read},
  };
}

Term atomic_term(const Tally& total, const AtomicQueues& atomics, const CardProfile& profile) {
  const double queue = std::max(total.atomic_turns * atomics.collision_probability(),
                                atomics.longest_of_one_block());
  const double seconds = queue * profile.atomic_seconds;
  // The slice of L2 that holds the queue has its share of the launch's stores to take in between.
  const double stores = std::min(seconds, total.l2_bytes_stored / profile.l2_bytes_per_second);
  return {"atomics", "atomics that queue for one address", seconds + stores, &Tally::atomic_turns};
}

Term block_start_term(const Occupancy& occupancy, const CardProfile& profile) {
  return {"block_starts", "the rate at which blocks start",
          occupancy.blocks * profile.block_start_seconds, &Tally::waiting_cycles};
}

// What the launch would take if no block ever got in another's way.
Term latency_term(const Sample& grid, const Occupancy& occupancy, const CardProfile& profile) {
  const double turnover =
      profile.block_turnover_cycles + kTurnoverCyclesPerWarp * (occupancy.warps_per_block - 8);
  const auto wait_for_room = [&](double block_limit, double held_cycles) {
    return (std::ceil(occupancy.blocks_on_busiest / block_limit) - 1) *
           (held_cycles / occupancy.blocks + turnover);
  };
  // A warp gives its place back as it exits, but a block keeps its own until its last warp does.
  // Places that come back singly lie unused until there are enough for a block.
  const double for_warp_places =
      std::min(wait_for_room(occupancy.block_limit, grid.block_cycles),
               wait_for_room(std::max(occupancy.block_limit - 1, 0.5), grid.warp_cycles));
  const double last_start = std::max(
      for_warp_places, wait_for_room(occupancy.block_limit_without_threads, grid.block_cycles));
  const double cycles =
      std::max(grid.longest_block_cycles, last_start + grid.block_cycles / occupancy.blocks);
  const double warps = occupancy.resident_on_card * occupancy.warps_per_block;
  const bool is_sparse =
      2 * 32 * warps <= 1.0 * profile.multiprocessors * profile.threads_per_multiprocessor;
  const std::string_view description =
      !is_sparse              ? "latency: warps wait for results and for each other"
      : occupancy.waves() > 1 ? "latency, with too few warps on each multiprocessor to hide it"
                              : "latency, with too few threads to fill the card";
  return {"latency", description, cycles / profile.cycles_per_second, &Tally::waiting_cycles};
}

// Device memory serves writes in bursts, behind which a read has to wait. Few reads meet one, but a
// barrier waits for the slowest read of its block.
double delay_by_writes(const Tally& total, double seconds, const CardProfile& profile) {
  constexpr double kWhileOnlyWriting = 0.7;  // fitted
  if (total.barriers == 0 || seconds == 0) return 1;
  return 1 + kWhileOnlyWriting * memory_seconds(0, total.memory_bytes_written, profile) / seconds;
}

// Blocks that look back for the result of earlier ones, a window at a time. The faster blocks
// start, the more unfinished ones lie in between: at a rate r, with a handover h and a window w, a
// block holds its place for h * h * r / w. This is the launch's time if there were nothing else.
Term polling_term(const Sample& grid, const Occupancy& occupancy, const CardProfile& profile) {
  // Fitted. It also stands for registers, which leave room for fewer such blocks than threads do.
  constexpr double kContention = 2.6;
  // Blocks that are all resident keep no other from starting.
  const bool holds_others_up = grid.poll_width > 0 && occupancy.waves() > 1;
  const double cycles =
      holds_others_up ? grid.handover_cycles *
                            std::sqrt(kContention / (grid.poll_width * occupancy.resident_on_card))
                      : 0;
  return {"polling", "blocks that wait for earlier blocks", cycles / profile.cycles_per_second,
          &Tally::waiting_cycles};
}

// The sample cannot see other blocks bring a buffer into L2. One that fits there is read only once.
double bytes_left_in_l2(const Sample& grid, const CardProfile& profile) {
  double bytes = 0;
  for (const auto& [index, traffic] : grid.regions) {
    const auto size = static_cast<double>(traffic.region->size);
    if (size <= profile.l2_share * profile.l2_bytes) bytes += std::max(0.0, traffic.fetched - size);
  }
  return bytes;
}

// Between the sum of two times and the longer of them: parts of a card overlap, but not perfectly.
double blend(double a, double b, double norm) {
  const double longer = std::max(a, b);
  return longer == 0 ? 0 : longer * std::pow(1 + std::pow(std::min(a, b) / longer, norm), 1 / norm);
}

// With fewer than eight blocks on a multiprocessor, one's waits overlap less with another's work.
double latency_norm(const Occupancy& occupancy, const CardProfile& profile) {
  return profile.latency_norm * std::pow(std::min(occupancy.resident / 8, 1.0), 1.0 / 6);
}

Bottleneck bottleneck_of(const std::vector<Term>& terms, const LineTallies& lines,
                         const CardProfile& profile) {
  const Term& longest = *std::ranges::max_element(terms, {}, &Term::seconds);
  const auto worst = std::ranges::max_element(
      lines, {}, [&](const auto& line) { return line.second.*longest.cause; });
  return {std::string(longest.seconds < profile.launch_seconds ? "the cost of a launch"
                                                               : longest.description),
          worst == lines.end() ? SourceLine{} : worst->first};
}

}  // namespace

LaunchCost model_launch(const Launch& launch, const Sample& grid, const AtomicQueues& atomics,
                        const CallTree& calls, const CardProfile& profile) {
  Tally total;
  LineTallies lines;
  for (const auto& [site, tally] : grid.sites) {
    total.add(tally, 1);
    if (tally.warp_instructions > 0) lines[calls.line_of(site)].add(tally, 1);
  }

  total.memory_bytes_read =
      std::max(0.0, total.memory_bytes_read - bytes_left_in_l2(grid, profile));

  const Occupancy occupancy(launch, profile);
  std::vector<Term> terms = throughput_terms(total, occupancy, profile);
  double seconds = 0;
  for (const Term& term : terms) seconds = blend(seconds, term.seconds, profile.throughput_norm);
  terms.push_back(latency_term(grid, occupancy, profile));
  const double norm = latency_norm(occupancy, profile);
  terms.back().seconds *=
      delay_by_writes(total, blend(seconds, terms.back().seconds, norm), profile);
  seconds = blend(seconds, terms.back().seconds, norm);
  terms.push_back(block_start_term(occupancy, profile));
  seconds = blend(seconds, terms.back().seconds, kSerialNorm);
  // A block's atomics mostly come last, so they overlap only with the work of later waves.
  terms.push_back(atomic_term(total, atomics, profile));
  const double first_wave = seconds / occupancy.waves();
  seconds = first_wave + blend(seconds - first_wave, terms.back().seconds, kSerialNorm);
  // The waits shrink as the launch slows down, so its time t solves t = seconds + polling^2 / t.
  terms.push_back(polling_term(grid, occupancy, profile));
  seconds = seconds / 2 + std::hypot(seconds / 2, terms.back().seconds);
  // The host formats the lines one by one, once the kernel has ended.
  terms.push_back({"printf", "printf", total.prints * profile.print_seconds, &Tally::prints});
  seconds += terms.back().seconds;

  LaunchCost cost{.kernel = launch.kernel->function->name,
                  .counters = total.counters(),
                  .modelled_seconds = profile.launch_seconds + seconds,
                  .bottleneck = bottleneck_of(terms, lines, profile)};
  cost.counters["launches"] = 1;
  for (const auto& [line, tally] : lines) cost.lines[line] = tally.counters();
  for (const Term& term : terms) cost.term_seconds[std::string(term.name)] = term.seconds;
  for (const auto& [index, bytes] : grid.regions) {
    if (bytes.region->origin == Region::kHarness) cost.bytes_moved += bytes.loaded + bytes.stored;
  }
  return cost;
}

double transfer_seconds(const Transfer& transfer, const CardProfile& profile) {
  const auto bytes = static_cast<double>(transfer.bytes);
  const auto on_card = [](const MemoryRange& end) {
    return end.region != nullptr && end.region->origin != Region::kPinned;
  };
  const bool is_fill = transfer.name.find("emset") != std::string_view::npos;
  if (!on_card(transfer.to) || !(is_fill || on_card(transfer.from))) {
    return profile.launch_seconds + bytes / kHostBytesPerSecond;
  }
  return profile.launch_seconds + memory_seconds(is_fill ? 0 : bytes, bytes, profile);
}

}  // namespace warplab::sim
