#include "runtime/registry.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <string>

#include "runtime/signals.hpp"

namespace warplab::runtime {
namespace {

struct Symbol {
  std::string name;
  uint64_t ordinal;  // tells apart the static symbols of one name in different files
  std::optional<KernelHandle> kernel = {};
  std::optional<Variable> variable = {};
};

struct Registry {
  std::mutex mutex;
  std::map<const void*, Symbol> symbols;
  std::map<std::string, uint64_t> name_counts;
};

// Never destroyed, since a program's own destructors may still make calls.
Registry& registry() {
  static auto* registry = new Registry;
  return *registry;
}

void register_symbol(const void* host_address, const char* name) {
  registry().symbols.try_emplace(host_address, Symbol{name, registry().name_counts[name]++});
}

RemoteCall look_up(Verb verb, const Symbol& symbol) {
  return {verb, {symbol.ordinal}, std::as_bytes(std::span(symbol.name))};
}

}  // namespace

const KernelHandle* find_kernel(const void* host_function) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().symbols.find(host_function);
  if (found == registry().symbols.end()) return nullptr;
  std::optional<KernelHandle>& kernel = found->second.kernel;
  if (!kernel) {
    const RemoteCall call = look_up(Verb::kFindKernel, found->second);
    if (call.status() != cudaSuccess) return nullptr;
    kernel = {call.value(), std::vector<Parameter>(call.payload().size() / sizeof(Parameter))};
    std::copy(call.payload().begin(), call.payload().end(),
              std::as_writable_bytes(std::span(kernel->parameters)).begin());
  }
  return &*kernel;
}

std::optional<Variable> find_variable(const void* host_variable) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().symbols.find(host_variable);
  if (found == registry().symbols.end()) return std::nullopt;
  std::optional<Variable>& known = found->second.variable;
  if (!known) {
    const RemoteCall call = look_up(Verb::kFindVariable, found->second);
    if (call.status() != cudaSuccess) return std::nullopt;
    Variable variable{call.value()};
    std::memcpy(&variable.bytes, call.payload().data(), sizeof(variable.bytes));
    if (call.received_file() >= 0) {
      void* managed = as_pointer(variable.address);
      if (!map_device_memory(managed, variable.bytes, call.received_file())) return std::nullopt;
      registry().symbols[managed].variable = variable;
    }
    known = variable;
  }
  return known;
}

}  // namespace warplab::runtime

// The device code is never embedded: the grader reads the PTX itself.
// NOLINTBEGIN(bugprone-reserved-identifier): the compilers choose these names
extern "C" {

void** __cudaRegisterFatBinary(void* binary) { return static_cast<void**>(binary); }
void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** /*module*/, const void* host_function,
                            const char* /*device_function*/, const char* name) {
  warplab::runtime::register_symbol(host_function, name);
}

// Host code reaches a __managed__ variable through this pointer.
void __cudaRegisterManagedVar(void** /*module*/, void** pointer, const char* /*device_address*/,
                              const char* name) {
  using namespace warplab::runtime;
  const auto* key = static_cast<const void*>(pointer);
  register_symbol(key, name);
  *pointer = as_pointer(find_variable(key).value_or(Variable{}).address);
}

void __cudaRegisterVar(void** /*module*/, const void* host_variable, const char* /*device_address*/,
                       const char* name) {
  warplab::runtime::register_symbol(host_variable, name);
}
}
// NOLINTEND(bugprone-reserved-identifier)
