#include "simulator/decode/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "simulator/decode/lower.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

constexpr uint64_t kMaxParameterBytes = 32764;

template <typename Index, typename Accept>
std::optional<uint32_t> find_in(const Index& index, const std::string& symbol, Accept accept) {
  const auto [begin, end] = index.equal_range(symbol);
  for (auto entry = begin; entry != end; ++entry) {
    if (accept(entry->second)) return entry->second;
  }
  return std::nullopt;
}

template <typename Index, typename Items>
std::optional<uint32_t> find_nearest(const Index& index, const Items& items, uint32_t module,
                                     const std::string& symbol) {
  const auto own = find_in(index, symbol, [&](uint32_t i) { return items[i].module == module; });
  return own ? own : find_in(index, symbol, [](uint32_t) { return true; });
}

// Adds what `function` uses to the features of a kernel that may call it.
void merge_features(Kernel& kernel, const Function& function) {
  Features& all = kernel.features;
  all.syncs_grid |= function.features.syncs_grid;
  all.numbers_barriers |= function.features.numbers_barriers;
  all.uses_mbarriers |= function.features.uses_mbarriers;
  all.syncs_warps |= function.features.syncs_warps;
  all.reads_active_mask |= function.features.reads_active_mask;
  all.reads_clock |= function.features.reads_clock;
  all.prints |= function.features.prints;
  for (const uint32_t variable : function.features.shared_variables) {
    if (std::count(all.shared_variables.begin(), all.shared_variables.end(), variable) == 0) {
      all.shared_variables.push_back(variable);
    }
  }
  for (const Instruction& instruction : function.code) {
    all.orders_by_atomics |= instruction.ordering.acquire || instruction.ordering.release;
    kernel.waits_on_memory |= instruction.is_strong() && instruction.uses.decides_loop;
  }
}

// Works out whether the kernel's atomic and volatile accesses, or its __activemask(), make it
// depend on the schedule. This follows calls, since a read, its use and the loop around it may each
// be in a different function.
void classify_strong_accesses(const Program& program, uint32_t start, Kernel& kernel) {
  // A function, whether its result is used, and whether it is called in a loop.
  using Visit = std::tuple<uint32_t, bool, bool>;
  std::set<Visit> seen;
  for (std::vector<Visit> pending = {{start, false, false}}; !pending.empty();) {
    const auto [index, result_is_used, is_repeated] = pending.back();
    pending.pop_back();
    for (const Instruction& instruction : program.function(index).code) {
      const bool used = instruction.uses.used || (instruction.uses.returned && result_is_used);
      const bool repeated = is_repeated || instruction.in_loop;
      if (instruction.accesses_memory() && instruction.is_strong()) {
        kernel.blocks_may_wait |= instruction.op != Op::kStore && used && repeated;
        kernel.depends_on_order |= instruction.op != Op::kStore && used &&
                                   instruction.ordering.atomic && !instruction.is_on_mbarrier;
        kernel.atomics_commute &=
            instruction.opcode == Opcode::kAdd && instruction.type.bytes == 4 && !used;
      }
      kernel.depends_on_order |= instruction.opcode == Opcode::kReadSpecial &&
                                 !kernel.features.reads_active_mask &&
                                 instruction.special == SpecialRegister::kActiveMask;
      const Visit callee{instruction.callee, used, repeated};
      if (instruction.op == Op::kCall && seen.insert(callee).second) pending.push_back(callee);
    }
  }
}

// Records the kernel's pointer parameters. A pointer inside a struct that is passed by value counts
// too, under a name such as "matrix.elements".
void add_pointers(Kernel& kernel, const std::vector<ptx::Declaration>& parameters) {
  if (parameters.size() != kernel.parameters.size()) return;
  const auto add = [&](const std::string& name, const ptx::DataType* type, uint64_t offset) {
    if (type->kind == ptx::DataType::kPointer && offset < kernel.parameter_bytes &&
        offset + sizeof(uint64_t) <= kernel.parameter_bytes)
      kernel.pointers.push_back({name, type, offset});
  };
  for (size_t i = 0; i < parameters.size(); ++i) {
    const auto& [name, type, unused] = parameters[i];
    if (name.empty()) continue;
    add(name, type, kernel.parameters[i].offset);
    for (const ptx::Declaration& member : type->members)
      add(name + "." + member.name, member.type, kernel.parameters[i].offset + member.offset);
  }
}

}  // namespace

std::vector<KernelParameter> lay_out_parameters(const ptx::Function& kernel) {
  std::vector<KernelParameter> layout;
  uint64_t end = 0;
  for (const ptx::Variable& parameter : kernel.parameters) {
    const uint64_t offset = round_up(end, parameter.alignment);
    end = offset + parameter.bytes;
    if (end > kMaxParameterBytes) {
      throw ptx::Error(fmt::format("the parameters of {} take more than {} bytes",
                                   source_name(kernel.name), kMaxParameterBytes));
    }
    layout.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(parameter.bytes)});
  }
  return layout;
}

Program::Program(const std::vector<std::string>& ptx_texts, ProgramOptions options)
    : options_(std::move(options)) {
  for (const std::string& text : ptx_texts) add_module(text);
}

void Program::add_module(const std::string& text) {
  const auto number = static_cast<uint32_t>(modules_.size());
  const ptx::Module& module =
      *modules_.emplace_back(std::make_unique<ptx::Module>(ptx::parse(text)));

  auto& files = files_.emplace_back();
  for (const auto& [file, path] : module.files) {
    const std::optional<std::string> name = options_.name_source(path);
    files[file] = {{name.value_or(path.substr(path.rfind('/') + 1))}, name.has_value()};
  }
  for (const ptx::Function& function : module.functions) {
    function_index_.emplace(function.name, functions_.size());
    functions_.push_back({number, &function});
  }
  auto& variables = module_variables_.emplace_back();
  for (const ptx::Variable& variable : module.variables) {
    variables[variable.name] = &variable;
    const bool in_memory =
        variable.space == ptx::Space::kGlobal || variable.space == ptx::Space::kConstant;
    if (!in_memory || variable.is_extern) continue;
    global_index_.emplace(variable.name, globals_.size());
    globals_.push_back({number, &variable});
  }
}

uint64_t Program::constant_bytes() const {
  std::vector<uint64_t> bytes(modules_.size() + 1);
  for (const GlobalVariable& global : globals_) {
    const ptx::Variable& variable = *global.syntax;
    // clang puts a const __device__ table into this space too, where nvcc does not.
    const bool may_be_table = variable.name.starts_with("_ZL") && !variable.initializer.empty();
    // The optimised build's warpSize is the kit's own.
    if (variable.space == ptx::Space::kConstant && !may_be_table && variable.name != "warpSize")
      bytes[global.module] += variable.bytes;
  }
  return std::ranges::max(bytes);
}

const Kernel* Program::find_kernel(const std::string& symbol, uint32_t ordinal) {
  const auto index = find_in(function_index_, symbol, [&](uint32_t i) {
    return functions_[i].syntax->is_kernel && ordinal-- == 0;
  });
  if (!index) return nullptr;
  std::unique_ptr<Kernel>& kernel = functions_[*index].kernel;
  if (!kernel) kernel = std::make_unique<Kernel>(link_kernel(*index));
  return kernel.get();
}

std::vector<std::string> Program::kernel_symbols() const {
  std::vector<std::string> symbols;
  for (const Entry& entry : functions_) {
    if (entry.syntax->is_kernel) symbols.push_back(entry.syntax->name);
  }
  return symbols;
}

void Program::number_edges(Function& function) {
  for (Instruction& instruction : function.code) {
    if (instruction.op == Op::kBranch) instruction.first_edge = std::exchange(edges_, edges_ + 2);
  }
}

Kernel Program::link_kernel(uint32_t index) {
  Kernel kernel;
  kernel.min_blocks = functions_[index].syntax->min_blocks;
  kernel.max_threads = functions_[index].syntax->max_threads;
  kernel.parameters = lay_out_parameters(*functions_[index].syntax);
  if (!kernel.parameters.empty()) {
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().bytes;
  }

  const auto& declared = debug_info(functions_[index].module).parameters;
  if (const auto own = declared.find(functions_[index].syntax->name); own != declared.end())
    add_pointers(kernel, own->second);

  std::set<uint32_t> seen = {index};
  for (std::vector<uint32_t> pending = {index}; !pending.empty();) {
    Entry& entry = functions_[pending.back()];
    pending.pop_back();
    if (!entry.decoded) {
      entry.decoded = std::make_unique<Function>(decode(*this, entry.module, *entry.syntax));
      number_edges(*entry.decoded);
    }
    merge_features(kernel, *entry.decoded);
    for (const Instruction& instruction : entry.decoded->code) {
      if (instruction.op == Op::kCall && seen.insert(instruction.callee).second) {
        pending.push_back(instruction.callee);
      }
      if (instruction.op != Op::kBranch) continue;
      if (kernel.end_edge == 0 || instruction.first_edge < kernel.first_edge)
        kernel.first_edge = instruction.first_edge;
      kernel.end_edge = std::max(kernel.end_edge, instruction.first_edge + 2);
    }
  }

  kernel.function = functions_[index].decoded.get();
  classify_strong_accesses(*this, index, kernel);
  for (const uint32_t variable : kernel.features.shared_variables) {
    kernel.static_shared_bytes += shared_[variable].bytes;
  }
  return kernel;
}

const GlobalVariable* Program::find_global(const std::string& symbol, uint32_t ordinal) const {
  const auto index = find_in(global_index_, symbol, [&](uint32_t) { return ordinal-- == 0; });
  return index ? &globals_[*index] : nullptr;
}

Place Program::place_of(const Function& function, const ptx::Location& location) const {
  const auto file = files_[function.module].find(location.file);
  if (file == files_[function.module].end()) return {};
  Place place = file->second;
  place.line.line = static_cast<int>(location.line);
  return place;
}

bool Program::is_students_file(uint32_t module, uint32_t file) const {
  const auto found = files_[module].find(file);
  return found != files_[module].end() && found->second.is_students;
}

std::optional<uint32_t> Program::function_index(uint32_t module, const std::string& symbol) const {
  return find_nearest(function_index_, functions_, module, symbol);
}

// The address depends only on the name, because the checked and the optimised program share their
// memory and so must agree on function pointers.
std::optional<uint64_t> Program::function_address(uint32_t module,
                                                  const std::string& symbol) const {
  if (!function_index(module, symbol)) return std::nullopt;
  return kFunctionWindowStart + std::hash<std::string>{}(symbol) % kFunctionWindowStart;
}

std::set<uint32_t> Program::find_address_taken_functions() const {
  std::set<uint32_t> found;
  const auto note = [&](uint32_t module, const std::vector<ptx::Operand>& operands) {
    for (const ptx::Operand& operand : operands) {
      if (operand.name.empty() || operand.name.starts_with('%')) continue;
      if (const auto index = function_index(module, operand.name)) found.insert(*index);
    }
  };
  for (const GlobalVariable& variable : globals_)
    note(variable.module, variable.syntax->initializer);
  for (const Entry& function : functions_) {
    for (const ptx::Statement& statement : function.syntax->statements) {
      if (statement.opcode != "call") note(function.module, statement.operands);
    }
  }
  return found;
}

std::vector<uint32_t> Program::address_taken_functions(uint32_t module) {
  if (!address_taken_) address_taken_ = find_address_taken_functions();
  std::vector<uint32_t> functions(address_taken_->begin(), address_taken_->end());
  std::stable_partition(functions.begin(), functions.end(),
                        [&](uint32_t i) { return functions_[i].module == module; });
  return functions;
}

const ptx::Variable* Program::module_variable(uint32_t module, std::string_view symbol) const {
  const auto found = module_variables_[module].find(symbol);
  return found == module_variables_[module].end() ? nullptr : found->second;
}

std::optional<uint64_t> Program::global_address(uint32_t module, const std::string& symbol) const {
  const auto index = find_nearest(global_index_, globals_, module, symbol);
  if (!index) return std::nullopt;
  return globals_[*index].address;
}

const ptx::DataType* Program::type_of(uint32_t module, const ptx::Variable& variable) const {
  const auto& types = debug_info(module).variables;
  const auto found = types.find(variable.name);
  return found != types.end() && found->second->bytes == variable.bytes ? found->second : nullptr;
}

bool Program::may_compare_and_swap(uint32_t function, int depth) {
  constexpr int kMaxCallDepth = 16;
  Entry& entry = functions_[function];
  if (entry.may_compare_and_swap || depth == kMaxCallDepth)
    return entry.may_compare_and_swap.value_or(false);
  entry.may_compare_and_swap = false;  // in case it calls itself
  const auto swaps = [&](const ptx::Statement& statement) {
    if (statement.opcode != "call") return std::ranges::count(statement.modifiers, "cas") != 0;
    return std::ranges::any_of(statement.operands, [&](const ptx::Operand& operand) {
      const std::optional<uint32_t> callee = function_index(entry.module, operand.name);
      return callee && may_compare_and_swap(*callee, depth + 1);
    });
  };
  const bool found = std::ranges::any_of(entry.syntax->statements, swaps);
  entry.may_compare_and_swap = found;
  return found;
}

uint32_t Program::shared_index(uint32_t module, const ptx::Variable& variable) {
  if (variable.is_extern) {
    shared_[kDynamicShared].name = source_name(variable.name);
    return kDynamicShared;
  }
  if (const auto known = shared_index_.find(&variable); known != shared_index_.end()) {
    return known->second;
  }
  if (shared_.size() == kMaxSharedVariables) {
    throw ptx::Error(fmt::format("it has over {} __shared__ variables", kMaxSharedVariables - 1));
  }
  shared_.push_back({source_name(variable.name), variable.bytes, type_of(module, variable)});
  return shared_index_[&variable] = static_cast<uint32_t>(shared_.size() - 1);
}

}  // namespace warplab::sim
