#include "simulator/trace/catalogue.hpp"

#include "simulator/exec/machine.hpp"

namespace warplab::sim {
namespace {

// Returns the innermost frame in the student's code, from which CallTree::line_of takes its line.
const CallFrame& student_frame_of(const CallTree& calls, Site site) {
  const CallFrame* frame = &calls.frame_of_site(site);
  for (uint32_t pc = site - frame->first_site; frame->caller != nullptr;
       pc = frame->call_pc, frame = frame->caller) {
    const Function& function = *frame->function;
    if (frame->program->place_of(function, function.code[pc].location).is_students) break;
  }
  return *frame;
}

std::vector<uint64_t> strides_of(const NamedArray& array) {
  constexpr size_t kMostDimensions = 4;
  std::vector<uint64_t> strides;
  for (const ptx::DataType* row = array.element;
       row != nullptr && row->kind == ptx::DataType::kArray && row->bytes != 0 &&
       strides.size() < kMostDimensions;
       row = row->element)
    strides.push_back(row->bytes);
  return strides;
}

}  // namespace

uint32_t Catalogue::place_of(Site site) {
  if (const auto known = by_site_.find(site); known != by_site_.end()) return known->second;
  const CallTree& calls = findings_.calls();
  const SourceLine line = calls.line_of(site);
  const auto [entry, is_new] =
      by_call_and_line_.try_emplace({student_frame_of(calls, site).first_site, line},
                                    static_cast<uint32_t>(trace_.places.size()));
  if (is_new) trace_.places.push_back(line);
  return by_site_[site] = entry->second;
}

uint32_t Catalogue::buffer_of(const Access& access) {
  const Region& region = access.region;
  const auto [entry, is_new] =
      by_address_.try_emplace(region.address, static_cast<uint32_t>(trace_.buffers.size()));
  if (is_new) {
    // A picture counts indices from the start of the region, so a parameter's name is used only if
    // the parameter points there.
    const NamedArray array = findings_.array_at(access.step.warp.block->launch, region, 0);
    const bool goes_by_parameter = region.is_allocation() && array.address == region.address;
    trace_.buffers.push_back({goes_by_parameter ? array.name : findings_.name_of(region),
                              region.space == Space::kShared, region.size, 0, strides_of(array)});
  }
  return entry->second;
}

std::optional<uint32_t> Catalogue::buffer_at(uint64_t address) const {
  const auto known = by_address_.find(address);
  return known == by_address_.end() ? std::nullopt : std::optional(known->second);
}

}  // namespace warplab::sim
