#include "simulator/trace/provenance.hpp"

#include "simulator/exec/machine.hpp"

namespace warplab::sim {
namespace {

Reads plus(Reads a, Reads b) {
  return static_cast<Reads>(std::max<int>(std::min(a + b, kUnknown - 1), std::max(a, b)));
}

// Following a value to another thread is one more thing to work out.
Reads handed_over(Reads reads) { return reads == 0 ? reads : plus(reads, 1); }

bool depends_on_timing(const Instruction& instruction) {
  const SpecialRegister special = instruction.special;
  return instruction.opcode == Opcode::kReadSpecial &&
         (special == SpecialRegister::kActiveMask || special == SpecialRegister::kClock);
}

bool is_open_to_others(const Region& region) {
  return (region.space == Space::kShared || region.space == Space::kGlobal) && !region.is_only_read;
}

}  // namespace

Reads ProvenanceTracker::Memory::get(uint64_t offset, uint64_t count) const {
  if (is_doubted) return kUnknown;
  Reads most = offset + count > bytes.size() ? untouched : 0;
  for (uint64_t at = offset; at < std::min<uint64_t>(offset + count, bytes.size()); ++at)
    most = std::max(most, bytes[at]);
  return most;
}

void ProvenanceTracker::Memory::set(uint64_t offset, uint64_t count, Reads reads) {
  if (bytes.size() < offset + count) bytes.resize(offset + count, untouched);
  std::fill_n(bytes.data() + offset, count, reads);
}

ProvenanceTracker::Memory& ProvenanceTracker::memory_of(const Region& region) {
  const auto [entry, is_new] = memory_.try_emplace(&region);
  if (is_new && region.space != Space::kShared && region.space != Space::kLocal) {
    if (region.origin == Region::kVariable) entry->second.untouched = 0;
    if (region.host_can_access()) entry->second.untouched = from_host();
  }
  return entry->second;
}

ProvenanceTracker::Lanes ProvenanceTracker::get(const Warp& warp, const CallFrame& frame,
                                                Operand operand) {
  const std::vector<Lanes>& registers = warps_[warp].registers;
  const bool is_set = is_register(operand) && frame.first_row + operand < registers.size();
  return is_set ? registers[frame.first_row + operand] : Lanes{};
}

void ProvenanceTracker::set(const Warp& warp, const CallFrame& frame, Operand reg, Mask mask,
                            const Lanes& values) {
  std::vector<Lanes>& registers = warps_[warp].registers;
  if (registers.size() < frame.end_row()) registers.resize(frame.end_row());
  Lanes& row = registers[frame.first_row + reg];
  if (row == values) return;
  for (const int lane : LanesOf(mask)) row[lane] = values[lane];
}

void ProvenanceTracker::add_launch() {
  warps_.clear();
  contestant_.reset();
}

void ProvenanceTracker::start_block(Block& block) {
  for (WarpState& warp : warps_.start(block)) warp.path.fill(host_is_lost_ ? kUnknown : 0);
  for (Warp& warp : block.warps) ++warp.watchers;
}

void ProvenanceTracker::end_block(const Block& block, TracedBlock* traced) {
  for (const Region& region : block.shared) memory_.erase(&region);
  for (const Warp& warp : block.warps) {
    memory_.erase(&warp.stack);
    const Lanes& path = warps_[warp].path;
    if (traced != nullptr) traced->warps[warp.index].path_reads.assign(path.begin(), path.end());
  }
}

void ProvenanceTracker::add_transfer(const Transfer& transfer) {
  const auto& [from, from_offset] = transfer.from;
  const auto& [to, to_offset] = transfer.to;
  if (transfer.agent == Transfer::kFree || (from == nullptr && to == nullptr)) return;
  Reads reads = transfer.is_fill ? 0 : from_host();
  if (transfer.agent == Transfer::kHarness)
    reads = provenance_.given_inputs.contains(to->name) ? 1 : kUnknown;
  if (from != nullptr) {
    // The host's own accesses to managed memory are seen only once, so all of it counts.
    const bool is_whole = transfer.agent == Transfer::kHost;
    reads =
        memory_of(*from).get(is_whole ? 0 : from_offset, is_whole ? from->size : transfer.bytes);
    if (!from->is_only_read && (provenance_.is_racy || !blocks_with_lost_threads_.empty()))
      reads = kUnknown;
  }
  if (to != nullptr)
    memory_of(*to).set(to_offset, transfer.bytes, host_is_lost_ ? kUnknown : reads);
  else
    host_is_lost_ |= reads == kUnknown;
  provenance_.is_all_known &= reads != kUnknown;
}

void ProvenanceTracker::branch_on(const Step& step, const Lanes& condition) {
  Lanes& path = warps_[step.warp].path;
  for (const int lane : LanesOf(step.mask)) {
    path[lane] = plus(path[lane], condition[lane]);
    if (condition[lane] != kUnknown) continue;
    blocks_with_lost_threads_.insert(step.warp.block->serial);
    provenance_.is_all_known = false;
  }
}

void ProvenanceTracker::add_instruction(const Step& step, const Instruction& instruction) {
  const Warp& warp = step.warp;
  const CallFrame& frame = *step.frame;
  if (instruction.accesses_memory() || instruction.op == Op::kWarpOperation) return;
  if (instruction.op == Op::kBranch) return branch_on(step, get(warp, frame, instruction.in[0]));
  if (instruction.op == Op::kCall) {
    const CallFrame* callee = step.machine.calls.enter(frame, instruction);
    for (size_t i = 0; callee != nullptr && i < instruction.in.size(); ++i) {
      set(warp, *callee, callee->function->parameters[i], step.mask,
          get(warp, frame, instruction.in[i]));
    }
    return;
  }
  if (instruction.op == Op::kReturn) {
    const Instruction& call = frame.caller->function->code[frame.call_pc];
    if (!call.out.empty())
      set(warp, *frame.caller, call.out[0], step.mask, get(warp, frame, instruction.in[0]));
    return;
  }
  if (instruction.out.empty()) return;
  Lanes result = {};
  if (!instruction.is_pure() || depends_on_timing(instruction)) result.fill(kUnknown);
  for (const Operand operand : instruction.in) {
    const Lanes input = get(warp, frame, operand);
    for (int lane = 0; lane < kMaxLanes; ++lane) result[lane] = plus(result[lane], input[lane]);
  }
  for (const Operand reg : instruction.out) set(warp, frame, reg, step.mask, result);
}

void ProvenanceTracker::note_strong_access(const Access& access) {
  for (const int lane : LanesOf(access.mask)) {
    const std::pair thread(access.step.warp.block->serial, access.step.warp.thread_of(lane));
    if (!contestant_) contestant_ = thread;
    provenance_.saw_contest |= thread != *contestant_;
  }
}

// Whether another thread could have left something else there.
bool ProvenanceTracker::may_have_changed(const Access& access) {
  if (!is_open_to_others(access.region)) return false;
  return provenance_.is_racy || (provenance_.is_contested && access.instruction.is_strong()) ||
         (access.region.space == Space::kShared
              ? blocks_with_lost_threads_.contains(access.step.warp.block->serial)
              : !blocks_with_lost_threads_.empty());
}

void ProvenanceTracker::add_access(const Access& access, TracedOperation* operation) {
  const Warp& warp = access.step.warp;
  const CallFrame& frame = *access.step.frame;
  const Instruction& instruction = access.instruction;
  const Space space = access.region.space;
  if (instruction.is_strong() && is_open_to_others(access.region)) note_strong_access(access);
  Memory parameters{0};  // their region lasts only for the launch
  Memory& memory = space == Space::kParameter ? parameters : memory_of(access.region);
  const Lanes addresses = get(warp, frame, instruction.in[0]);
  const bool is_unsettled = may_have_changed(access);
  const bool adds = instruction.opcode == Opcode::kAdd || instruction.opcode == Opcode::kFloatAdd;
  const bool last_one_wins = provenance_.is_contested && instruction.is_strong() && !adds;
  const uint32_t bytes = instruction.type.bytes;

  for (size_t element = 0; element < instruction.elements(); ++element) {
    const bool writes = instruction.op != Op::kLoad;
    const Lanes operands = writes ? get(warp, frame, instruction.in[element + 1]) : Lanes{};
    Lanes results = {};
    size_t effect = element;
    for (const int lane : LanesOf(access.mask)) {
      const uint64_t offset = access.offset(lane) + element * bytes;
      const Reads path = warps_[warp].path[lane];
      const Reads held = memory.get(offset, bytes);
      results[lane] =
          is_unsettled ? kUnknown
                       : plus(space == Space::kShared ? handed_over(held) : held, addresses[lane]);
      if (writes) {
        Reads stored = plus(operands[lane], addresses[lane]);
        if (instruction.op == Op::kAtomic) stored = plus(stored, held);
        if (instruction.swaps) stored = plus(stored, get(warp, frame, instruction.in.back())[lane]);
        if (last_one_wins || path == kUnknown) stored = kUnknown;
        memory.set(offset, bytes, stored);
        memory.is_doubted |= addresses[lane] == kUnknown;
        provenance_.is_all_known &= stored != kUnknown || space != Space::kGlobal;
      }
      if (operation == nullptr) continue;
      ThreadEffect& own =
          operation->effects[std::exchange(effect, effect + instruction.elements())];
      own.address_reads = plus(addresses[lane], path);
      own.value_reads = plus(writes ? operands[lane] : results[lane], path);
    }
    if (instruction.op != Op::kStore)
      set(warp, frame, instruction.out[element], access.mask, results);
  }
}

void ProvenanceTracker::add_memory_fault(const MemoryFault& fault, TracedOperation* operation) {
  const Step& step = fault.step;
  if (operation != nullptr) {
    operation->effects[0].address_reads =
        plus(get(step.warp, *step.frame, fault.instruction.in[0])[fault.lane],
             warps_[step.warp].path[fault.lane]);
  }
  Lanes unknown;
  unknown.fill(kUnknown);
  for (const Operand reg : fault.instruction.out)
    set(step.warp, *step.frame, reg, lane_bit(fault.lane), unknown);
  provenance_.is_all_known = false;
}

void ProvenanceTracker::add_collective(const Warp& warp, const WarpCollective& collective,
                                       TracedOperation* operation) {
  if (collective.instruction->out.empty()) return;
  const bool shuffles = collective.instruction->warp_operation() == WarpOperation::kShuffle;
  const Lanes& paths = warps_[warp].path;
  Lanes offered = {};
  Lanes choices = {};  // of the lanes that take part, and of a shuffle's source
  Reads of_all = 0;
  for (const int lane : LanesOf(collective.present)) {
    const Path& path = collective.path_of(lane);
    for (size_t i = 0; i < path.instruction().in.size(); ++i) {
      Reads& reads = i == 1 ? offered[lane] : choices[lane];
      reads = plus(reads, get(warp, *path.frame, path.instruction().in[i])[lane]);
    }
    of_all = plus(of_all, offered[lane]);
  }
  const bool is_unsettled = provenance_.is_racy || std::ranges::count(paths, kUnknown) != 0;
  Lanes results = {};
  size_t effect = 0;
  for (const int lane : LanesOf(collective.present)) {
    const int source = shuffles ? collective.sources[lane] : lane;
    results[lane] = is_unsettled || !has_lane(collective.present, source)
                        ? kUnknown
                        : plus(choices[lane], shuffles ? handed_over(offered[source]) : of_all);
    const Path& path = collective.path_of(lane);
    for (const Operand reg : path.instruction().out)
      set(warp, *path.frame, reg, lane_bit(lane), results);
    if (operation == nullptr) continue;
    ThreadEffect& own = operation->effects[effect++];
    own.address_reads = plus(choices[lane], paths[lane]);
    own.value_reads = plus(results[lane], paths[lane]);
  }
}

}  // namespace warplab::sim
