// Explains the accesses that the core refused: out of bounds, misaligned, freed, or the host's.
#include <fmt/core.h>

#include "finding/sections.hpp"
#include "simulator/checkers/checkers.hpp"
#include "simulator/ir/address_space.hpp"

namespace warplab::sim {
namespace {

class BoundsChecker final : public Checker {
 public:
  using Checker::Checker;

  void on_memory_fault(const MemoryFault& fault) override {
    const Site site = fault.step.frame->site_of(fault.instruction);
    const Kind kind = kind_of(fault);
    findings().report(kind, Severity::kError, {site, site}, [&](Finding& finding) {
      const bool writes = fault.instruction.op == Op::kStore || fault.instruction.op == Op::kAtomic;
      finding.message = fmt::format("{} {} ", thread_at(fault.step.warp, fault.lane),
                                    writes ? "writes" : "reads");
      finding.where = where(*fault.step.warp.block);
      finding.see = kind == Kind::kHostPointer ? sections::kMemory : sections::kBounds;
      findings().cite(finding, site);
      if (kind == Kind::kHostPointer)
        describe_host_pointer(finding, fault);
      else if (kind == Kind::kMisaligned)
        describe_misaligned(finding, fault);
      else if (fault.region == nullptr)
        describe_wild(finding, fault);
      else
        describe_outside(finding, fault, *fault.region);
    });
  }

 private:
  static Kind kind_of(const MemoryFault& fault) {
    if (fault.address >= kHostWindowStart && fault.address < kHostWindowEnd)
      return Kind::kHostPointer;
    const bool inside = fault.region != nullptr && (fault.region->space == Space::kLocal ||
                                                    fault.region->holds(fault.address, 1));
    return inside && fault.address % fault.bytes != 0 ? Kind::kMisaligned : Kind::kOutOfBounds;
  }

  void describe_host_pointer(Finding& finding, const MemoryFault& fault) const {
    finding.message += "through a pointer into the host's memory";
    finding.explanation =
        "A kernel cannot reach memory from malloc, new, a std::vector or the host's stack. Pass it "
        "a pointer from cudaMalloc, and copy the data there first.";
    findings().cite(finding, fault.step.machine.launch.call);
  }

  void describe_misaligned(Finding& finding, const MemoryFault& fault) const {
    finding.message += fmt::format("{} bytes at once, {} past a {}-byte boundary, in {}",
                                   fault.bytes, counted(fault.address % fault.bytes, "byte"),
                                   fault.bytes, findings().name_of(*fault.region));
    finding.explanation =
        "An access must start at a multiple of its own size: a float4 at every fourth float.";
  }

  static const char* advice_for(const Region& region, int64_t offset) {
    if (offset < 0) return "The first threads have no neighbour that far down: guard the access.";
    if (region.space == Space::kShared)
      return "More threads use this array than it has slots for, or they index it by their place "
             "in the grid. Guard the access, or make the array larger.";
    return "Which threads and blocks should make this access? Guard it, and mind that the last "
           "block may have more threads than there are elements left.";
  }

  static void describe_wild(Finding& finding, const MemoryFault& fault) {
    const bool null = fault.address < kParameterBase;
    finding.message += null ? "through a null pointer"
                            : fmt::format("at {:#x}, far from any array", fault.address);
    finding.explanation =
        null ? "Was the memory allocated, and did the allocation succeed?"
             : "Either the pointer or the index is garbage. An unsigned index that goes "
               "below zero becomes a huge one.";
  }

  void describe_outside(Finding& finding, const MemoryFault& fault, const Region& region) const {
    if (region.space == Space::kLocal) {
      finding.message += "outside its local variables";
      finding.explanation =
          "An index runs off an array that is declared in the kernel or in a function that it "
          "calls.";
      return;
    }
    const uint32_t unit = fault.instruction.accesses_memory() ? fault.instruction.type.bytes : 1;
    auto offset = static_cast<int64_t>(fault.address - region.address);
    while (region.holds(region.address + offset, unit) &&
           offset + unit < static_cast<int64_t>(fault.address - region.address + fault.bytes)) {
      offset += unit;  // to the first part of a vector that is outside
    }
    finding.message += findings().element_of(region, offset, unit);
    if (region.freed) {
      finding.message += ", which has been freed";
      findings().cite(finding, region.freed_at);
    } else if (region.holds(fault.address, fault.bytes)) {
      finding.message += ", which is read-only";
    } else if (region.address == shared_address(kDynamicShared)) {
      finding.message +=
          fmt::format(", but the launch gave it only {}", counted(region.size, "byte"));
      finding.explanation =
          "The third value in <<<>>> is the size of the `extern __shared__` array, in bytes.";
      findings().cite(finding, fault.step.machine.launch.call);
    } else {
      finding.message +=
          fmt::format(", but it has only {}", counted(region.size / unit, "element"));
      finding.explanation = advice_for(region, offset);
    }
  }
};

}  // namespace

void add_bounds_checker(Observers& observers, Findings& findings) {
  observers.emplace<BoundsChecker>(findings);
}

}  // namespace warplab::sim
