#include "simulator/device/coverage.hpp"

#include <cmath>

namespace warplab::sim {
namespace {

// Calls `visit` with each instruction on a student's line that the kernel reaches by the edges for
// which `is_open` holds.
template <class IsOpen, class Visit>
void walk_code(const Program& program, const Kernel& kernel, IsOpen is_open, Visit visit) {
  using Position = std::pair<const Function*, uint32_t>;
  std::set<Position> seen;
  for (std::vector<Position> pending = {{kernel.function, 0}}; !pending.empty();) {
    const auto [function, pc] = pending.back();
    pending.pop_back();
    if (pc >= function->code.size() || !seen.emplace(function, pc).second) continue;
    const Instruction& instruction = function->code[pc];
    const Op op = instruction.op;
    if (op == Op::kJump || (op == Op::kBranch && is_open(instruction.first_edge)))
      pending.emplace_back(function, instruction.target);
    if (op == Op::kBranch && is_open(instruction.first_edge + 1))
      pending.emplace_back(function, instruction.otherwise);
    if (op == Op::kCall) pending.emplace_back(&program.function(instruction.callee), 0);
    if (op != Op::kJump && op != Op::kBranch && op != Op::kReturn && op != Op::kExit &&
        op != Op::kStop)
      pending.emplace_back(function, pc + 1);

    const Place place = program.place_of(*function, instruction.location);
    if (place.is_students && place.line.line > 0) visit(*function, instruction, place.line);
  }
}

void add_constants(Inventory& inventory, const Function& function, const Instruction& instruction) {
  const bool is_float = instruction.type.kind == Type::kFloat && instruction.type.bytes >= 4;
  for (const Operand operand : instruction.in) {
    if (is_register(operand)) continue;
    const uint64_t bits = function.constants[~operand];
    if (!is_float) {
      inventory.integers.insert(instruction.type.bytes == 8 ? static_cast<int64_t>(bits)
                                                            : static_cast<int32_t>(bits));
      continue;
    }
    const auto real = instruction.type.bytes == 8
                          ? static_cast<float>(std::bit_cast<double>(bits))
                          : std::bit_cast<float>(static_cast<uint32_t>(bits));
    if (std::isfinite(real)) inventory.reals.insert(real);
  }
}

}  // namespace

void Coverage::on_block_end(const Block& block) {
  const Kernel& kernel = *block.launch->kernel;
  kernels_.insert(&kernel);
  if (is_taken_.size() < kernel.end_edge) is_taken_.resize(kernel.end_edge);
  for (uint32_t edge = kernel.first_edge; edge < kernel.end_edge; ++edge) {
    if (block.edge_counts[edge] == 0 || is_taken_[edge]) continue;
    is_taken_[edge] = true;
    ++edges_taken_;
  }
}

std::set<SourceLine> Coverage::lines(const Program& program) const {
  std::set<SourceLine> reached;
  for (const Kernel* kernel : kernels_) {
    walk_code(
        program, *kernel, [&](uint32_t edge) { return is_taken_[edge]; },
        [&](const Function&, const Instruction&, const SourceLine& line) { reached.insert(line); });
  }
  return reached;
}

Inventory inventory_of(Program& program) {
  Inventory inventory;
  for (const std::string& symbol : program.kernel_symbols()) {
    try {
      const Kernel& kernel = *program.find_kernel(symbol);
      walk_code(
          program, kernel, [](uint32_t) { return true; },
          [&](const Function& function, const Instruction& instruction, const SourceLine& line) {
            // A closing brace has only a jump or a return.
            if (!instruction.is_control_flow() || !instruction.in.empty() ||
                instruction.op == Op::kBarrier || instruction.op == Op::kCall)
              inventory.lines.insert(line);
            add_constants(inventory, function, instruction);
          });
      for (const uint32_t variable : kernel.features.shared_variables)
        inventory.integers.insert(
            static_cast<int64_t>(program.shared_variables()[variable].bytes / 4));
    } catch (const ptx::Error&) {
      // A case that launches this kernel reports that.
    }
  }
  return inventory;
}

}  // namespace warplab::sim
