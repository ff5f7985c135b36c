// Explains the accesses that the executor refused: those that are out of bounds, misaligned, in
// freed memory or in the host's memory.
#include <fmt/core.h>

#include "simulator/checkers/checkers.hpp"
#include "simulator/exec/addressing.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

class BoundsChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_memory_fault(const MemoryFault& fault) override {
    // A refused load yields 0, so a later null pointer is probably only its symptom.
    if (fault.address < kParameterBase && has_refused_a_load_) return;
    has_refused_a_load_ |= fault.address >= kParameterBase && fault.instruction.op == Op::kLoad;
    const Site site = fault.step.frame->site_of(fault.instruction);
    const Kind kind = kind_of(fault);
    findings().report(kind, {site, site}, [&](Finding& finding) {
      const bool writes = fault.instruction.op == Op::kStore || fault.instruction.op == Op::kAtomic;
      finding.facts = {{"thread", thread_at(fault.step.warp, fault.lane)},
                       {"verb", writes ? "writes" : "reads"}};
      if (fault.instruction.op == Op::kAtomic) finding.facts["atomic"];
      finding.where = where(*fault.step.warp.block);
      findings().cite(finding, site, fault.step.warp, fault.lane);
      if (kind == Kind::kHostPointer)
        describe_host_pointer(finding, fault);
      else if (kind == Kind::kMisaligned)
        describe_misaligned(finding, fault);
      else if (is_local_variable(fault.address))
        describe_local(finding, fault);
      else if (!describe_wrapped(finding, fault))
        describe_outside(finding, fault);
    });
  }

 private:
  static bool is_local_variable(uint64_t address) {
    return address >= kVariableWindowStart && address < kVariableWindowEnd;
  }

  static uint32_t unit_of(const MemoryFault& fault) {
    return fault.instruction.accesses_memory() ? fault.instruction.type.bytes : 1;
  }

  static Kind kind_of(const MemoryFault& fault) {
    if (fault.address >= kHostWindowStart && fault.address < kHostWindowEnd)
      return Kind::kHostPointer;
    const Window window = window_of(fault.step, fault.address, false);
    const bool inside = window.region != nullptr && window.fits(fault.address, 1);
    return inside && fault.address % fault.bytes != 0 ? Kind::kMisaligned : Kind::kOutOfBounds;
  }

  std::optional<NamedArray> array_near(const Step& step, uint64_t address) const {
    if (is_local_variable(address)) {
      const std::optional<LocalVariable> local = local_variable_at(*step.frame, address);
      if (!local) return std::nullopt;
      const auto& [name, type, offset] = *local->declaration;
      return NamedArray::of_variable(name, local->address, type->bytes, type);
    }
    const Region* region = window_of(step, address, false).region;
    if (region == nullptr) return std::nullopt;
    return findings().array_at(&step.machine.launch, *region, address - region->address);
  }

  // Names the element at fault, which for a vector access is the first one outside the array.
  // Returns whether it lies before the array's start.
  static bool name_element(Finding& finding, const MemoryFault& fault, const NamedArray& array) {
    const uint32_t unit = unit_of(fault);
    uint64_t address = fault.address;
    while (address - array.address + unit <= array.bytes && address >= array.address &&
           address + unit < fault.address + fault.bytes)
      address += unit;
    finding.facts.insert(
        {{"name", array.name},
         {"subject", array.name + " in " + fault.step.machine.launch.kernel->function->name},
         {"element", array.element_at(address, unit)},
         {"extent", array.extent(unit)}});
    return address < array.address;
  }

  void describe_host_pointer(Finding& finding, const MemoryFault& fault) const {
    finding.cause = Cause::kKernelUsesHostPointer;
    finding.facts["subject"] = fault.step.machine.launch.kernel->function->name;
    findings().cite(finding, fault.step.machine.launch.call);
  }

  void describe_misaligned(Finding& finding, const MemoryFault& fault) const {
    finding.cause = Cause::kMisaligned;
    finding.facts.insert(
        {{"bytes", std::to_string(fault.bytes)},
         {"excess", counted(fault.address % fault.bytes, "byte")},
         {"name", array_near(fault.step, fault.address).value_or(NamedArray{}).name}});
  }

  void describe_local(Finding& finding, const MemoryFault& fault) const {
    const std::optional<NamedArray> array = array_near(fault.step, fault.address);
    finding.cause = !array                                 ? Cause::kDanglingPointer
                    : name_element(finding, fault, *array) ? Cause::kIndexBelowZero
                                                           : Cause::kLocalIndexPastEnd;
  }

  // Recognises an index that has wrapped around in 32 bits, from the distance between the address
  // and an array. Returns false if it is not one.
  bool describe_wrapped(Finding& finding, const MemoryFault& fault) const {
    constexpr int64_t kFar = 1 << 24;  // in elements
    const uint64_t unwrapped = fault.address - (uint64_t{fault.bytes} << 32);
    if (const auto array = array_near(fault.step, unwrapped);
        array && array->address - unwrapped - 1 < kFar) {
      finding.cause = Cause::kUnsignedIndexBelowZero;
      finding.facts["element"] = array->element_at(unwrapped, unit_of(fault));
      return true;
    }
    // The address may come from any of the pointers, so the index is known only roughly.
    int64_t nearest = INT64_MIN;
    for (const uint64_t pointer : fault.step.machine.launch.pointers) {
      if (pointer != 0)
        nearest = std::max(nearest, static_cast<int64_t>(fault.address - pointer) / fault.bytes);
    }
    if (nearest > -kFar || nearest < INT32_MIN) return false;
    finding.cause = Cause::kIndexOverflow;
    finding.facts["index"] = fmt::format("{} million", nearest / 1'000'000);
    return true;
  }

  void describe_outside(Finding& finding, const MemoryFault& fault) const {
    if (fault.region == nullptr) {
      finding.cause = fault.address < kParameterBase ? Cause::kNullPointer : Cause::kWildPointer;
      finding.facts["address"] = fmt::format("{:#x}", fault.address);
      return;
    }
    const Region& region = *fault.region;
    finding.cause = Cause::kOutsideStack;
    if (region.space == Space::kLocal) return;
    const Launch& launch = fault.step.machine.launch;
    const bool is_below = name_element(
        finding, fault, findings().array_at(&launch, region, fault.address - region.address));
    if (region.freed) {
      finding.cause = Cause::kUseAfterFree;
      findings().cite(finding, region.freed_at);
    } else if (region.holds(fault.address, fault.bytes)) {
      finding.cause = Cause::kReadOnly;
    } else if (is_below) {
      finding.cause = Cause::kIndexBelowZero;
    } else if (region.address == shared_address(kDynamicShared)) {
      finding.cause = Cause::kDynamicSharedTooSmall;
      finding.facts["bytes"] = counted(region.size, "byte");
      findings().cite(finding, launch.call);
    } else {
      finding.cause =
          region.space == Space::kShared ? Cause::kSharedIndexPastEnd : Cause::kIndexPastEnd;
      if (!region.is_allocation()) return;
      for (const SourceLine& line : findings().lines_of(region.allocated_at))
        finding.facts["allocated"] = std::to_string(line.line);
      finding.facts["allocated_bytes"] = counted(region.size, "byte");
      findings().cite(finding, region.allocated_at);
    }
  }

  bool has_refused_a_load_ = false;
};

}  // namespace

void add_bounds_checker(Observers& observers, Findings& findings) {
  observers.emplace<BoundsChecker>(findings);
}

}  // namespace warplab::sim
