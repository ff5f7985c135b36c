// Builds the graph of basic blocks from a function's statements. Guards become branches, so later
// passes and the runner know only one kind of condition.
#include "simulator/decode/lower.hpp"

#include <fmt/core.h>

#include "simulator/decode/decoder.hpp"
#include "simulator/decode/families/families.hpp"
#include "simulator/decode/program.hpp"
#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

// Each switch is expanded to a branch for each entry of its table, so a short text could otherwise
// create any number of blocks.
constexpr size_t kMaxGraphBlocks = 1 << 17;

class Lowering {
 public:
  Lowering(Program& program, uint32_t module, const ptx::Function& syntax)
      : syntax_(syntax), symbols_(program, module, syntax, graph_) {}

  ControlFlowGraph run() {
    current_ = new_block();
    graph_.exit = new_block();
    for (const ptx::Scope& scope : syntax_.scopes) {
      for (const auto& [name, statement] : scope.labels) {
        if (!labelled_.contains(statement)) labelled_[statement] = new_block();
      }
    }

    for (size_t i = 0; i < syntax_.statements.size(); ++i) {
      enter_label(i);
      lower_or_stop(syntax_.statements[i]);
    }
    enter_label(syntax_.statements.size());
    continue_in(graph_.exit);

    Instruction leave{.op = syntax_.is_kernel ? Op::kExit : Op::kReturn};
    if (const std::optional<Operand> result = symbols_.scalar_result()) {
      leave.in = {*result};
      leave.type = syntax_.results[0].type;
    }
    append(std::move(leave));
    return std::move(graph_);
  }

 private:
  uint32_t new_block() {
    if (graph_.blocks.size() == kMaxGraphBlocks)
      throw ptx::Error("a function has too many branches");
    graph_.blocks.emplace_back();
    return static_cast<uint32_t>(graph_.blocks.size() - 1);
  }

  void continue_in(uint32_t block) {
    graph_.blocks[current_].next = block;
    current_ = block;
  }

  void enter_label(size_t statement) {
    const auto label = labelled_.find(statement);
    if (label == labelled_.end()) return;
    continue_in(label->second);
    stays_rolled_ = false;
  }

  void jump_to(uint32_t block) {
    continue_in(block);
    current_ = new_block();
  }

  // On a card, the threads go on after what the simulator lacks. The graph shows that, or the
  // barriers and the branches before it would be misjudged.
  void append(Instruction instruction) {
    const bool ends_thread = instruction.op == Op::kExit ||
                             (instruction.op == Op::kStop &&
                              graph_.function.stops[instruction.stop].kind != Kind::kUnsupported);
    instruction.location = location_;
    instruction.stays_rolled = stays_rolled_;
    graph_.blocks[current_].code.push_back(std::move(instruction));
    if (ends_thread) current_ = new_block();
  }

  void append(std::span<Instruction> instructions) {
    for (size_t i = 0; i < instructions.size(); ++i) {
      if (instructions[i].op != Op::kBranch) {
        append(std::move(instructions[i]));
        continue;
      }
      const uint32_t guarded = new_block();
      const uint32_t after = new_block();
      branch(instructions[i].in[0], guarded, after);
      current_ = guarded;
      append(instructions.subspan(i + 1, instructions[i].offset));
      continue_in(after);
      i += instructions[i].offset;
    }
  }

  void append(Decoder& decoder) {
    std::vector<Instruction> instructions = decoder.finish();
    append(std::span(instructions));
  }

  void branch(Operand predicate, uint32_t taken, uint32_t otherwise) {
    append({.in = {predicate}, .op = Op::kBranch, .type = kPredicate});
    graph_.blocks[current_].taken = taken;
    continue_in(otherwise);
  }

  void branch_if(Instruction test, uint32_t taken, uint32_t otherwise) {
    const Operand holds = graph_.new_register();
    test.out = {holds};
    append(std::move(test));
    branch(holds, taken, otherwise);
  }

  uint32_t block_labelled(const ptx::Operand& label, uint32_t scope) {
    return labelled_.at(symbols_.find_label(label.name, scope));
  }

  // Code inlined from a library is attributed to the last line of the student's that came before
  // it.
  void move_to(const ptx::Location& location) {
    const bool students = symbols_.program().is_students_file(symbols_.module(), location.file);
    if (students || !seen_students_line_) location_ = location;
    seen_students_line_ |= students;
  }

  void lower_or_stop(const ptx::Statement& statement) {
    move_to(statement.location);
    stays_rolled_ |= statement.follows_nounroll;
    const uint32_t after = statement.guard ? new_block() : kNowhere;
    try {
      if (statement.guard) lower_guard(*statement.guard, statement.scope, after);
      lower_statement(statement);
    } catch (const Unsupported& problem) {
      std::string text = statement.opcode;
      for (const std::string& modifier : statement.modifiers) text += "." + modifier;
      Instruction stop = stop_instruction(
          graph_, {Kind::kUnsupported,
                   Cause::kUnknownInstruction,
                   {{"instruction", text.substr(0, 60)}, {"reason", problem.what()}}});
      // Nor may a value seem to be unused, or cut to 32 bits, because this is its reader.
      stop.type = kU64;
      for (size_t i = 1; i < statement.operands.size(); ++i)
        add_if_register(stop.in, statement.operands[i], statement.scope);
      append(std::move(stop));
    }
    if (statement.guard) continue_in(after);
  }

  void add_if_register(std::vector<Operand>& registers, const ptx::Operand& operand,
                       uint32_t scope) {
    for (const ptx::Operand& item : operand.items) add_if_register(registers, item, scope);
    try {
      if (const Symbol named = symbols_.find(operand.name, scope); named.kind == Symbol::kRegister)
        registers.push_back(named.reg);
    } catch (const Unsupported&) {
      // It is a number, a list or a special register.
    }
  }

  void lower_guard(const ptx::Operand& guard, uint32_t scope, uint32_t after) {
    const Symbol predicate = symbols_.find(guard.name, scope);
    if (predicate.kind != Symbol::kRegister) throw Unsupported("its guard is not a register");
    const uint32_t guarded = new_block();
    branch(predicate.reg, guard.negated ? after : guarded, guard.negated ? guarded : after);
    current_ = guarded;
  }

  void lower_statement(const ptx::Statement& statement) {
    Decoder decoder(statement, symbols_, graph_);
    if (statement.opcode == "bra") {
      jump_to(block_labelled(decoder.operand(0), statement.scope));
    } else if (statement.opcode == "ret" || (statement.opcode == "exit" && syntax_.is_kernel)) {
      jump_to(graph_.exit);
    } else if (statement.opcode == "brx") {
      lower_switch(decoder, statement.scope);
    } else if (statement.opcode == "call" && calls_through_pointer(decoder)) {
      lower_indirect_call(decoder);
    } else {
      decode_statement(decoder);
      append(decoder);
    }
  }

  void lower_switch(Decoder& decoder, uint32_t scope) {
    decoder.take("idx");
    decoder.take("uni");
    const Operand index = decoder.read(0, kU32);
    append(decoder);
    uint64_t position = 0;
    for (const ptx::Operand& label : symbols_.find_branch_table(decoder.operand(1).name, scope)) {
      branch_if(compare_equal(index, graph_.constant(position++), kU32),
                block_labelled(label, scope), new_block());
    }
    append(stop_instruction(graph_, {Kind::kCrash, Cause::kSwitchOutsideTable}));
  }

  // Expands the call to a choice among direct calls, so that no later stage has to handle function
  // pointers.
  void lower_indirect_call(Decoder& decoder) {
    const IndirectCall indirect = decode_indirect_call(decoder);
    append(decoder);
    const uint32_t after = new_block();
    for (const auto& [address, call] : indirect.choices) {
      const uint32_t chosen = new_block();
      const uint32_t otherwise = new_block();
      branch_if(compare_equal(indirect.pointer, graph_.constant(address), kU64), chosen, otherwise);
      current_ = chosen;
      append(call);
      continue_in(after);
      current_ = otherwise;
    }
    append(stop_instruction(graph_, {Kind::kCrash, Cause::kBadFunctionPointer}));
    continue_in(after);
  }

  const ptx::Function& syntax_;
  ControlFlowGraph graph_;
  Symbols symbols_;
  std::map<size_t, uint32_t> labelled_;
  bool stays_rolled_ = false;
  uint32_t current_ = 0;
  ptx::Location location_;
  bool seen_students_line_ = false;
};

}  // namespace

Function decode(Program& program, uint32_t module, const ptx::Function& syntax) {
  Function function =
      run_passes(Lowering(program, module, syntax).run(), program.options().optimised);
  function.name = source_name(syntax.name);
  function.module = module;
  return function;
}

}  // namespace warplab::sim
