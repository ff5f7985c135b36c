#include "simulator/trace/catalogue.hpp"

#include <fmt/core.h>

#include <cstring>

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

TracedOperation::Action action_of(Op op) {
  if (op == Op::kAtomic) return TracedOperation::kAtomic;
  return op == Op::kLoad ? TracedOperation::kRead : TracedOperation::kWrite;
}

uint64_t bits_moved(const Access& access, int lane, size_t element, uint64_t offset) {
  const Instruction& instruction = access.instruction;
  if (instruction.op == Op::kLoad) {
    uint64_t bits = 0;
    std::memcpy(&bits, access.region.bytes.data() + offset, instruction.type.bytes);
    return bits;
  }
  const Operand operand =
      instruction.op == Op::kAtomic ? instruction.in.back() : instruction.in[element + 1];
  return access.step.in(operand)[lane] & low_bits(8 * instruction.type.bytes);
}

// A member whose name starts with an underscore is internal to a library, and gets no path.
void add_fields(std::vector<TracedArray::Field>& fields, const ptx::DataType& type,
                const std::string& path, uint64_t offset, int depth) {
  constexpr size_t kMostFields = 256;
  constexpr int kDeepest = 4;
  constexpr std::array kClasses = {Type::kBits, Type::kUnsigned, Type::kSigned, Type::kFloat};
  if (depth > kDeepest || fields.size() >= kMostFields) return;
  if (type.kind == ptx::DataType::kArray) {
    const uint64_t size = type.element->bytes;
    for (uint64_t i = 0; size != 0 && i < std::min(type.bytes / size, kMostFields); ++i)
      add_fields(fields, *type.element, fmt::format("{}[{}]", path, i), offset + i * size,
                 depth + 1);
  } else if (type.members.empty() && type.bytes - 1 < sizeof(uint64_t)) {
    fields.push_back({path, offset, {kClasses.at(type.number), static_cast<uint8_t>(type.bytes)}});
  }
  for (const ptx::Declaration& member : type.members) {
    const bool is_named = !member.name.empty() && member.name[0] != '_';
    add_fields(fields, *member.type, is_named ? path + "." + member.name : path,
               offset + member.offset, depth + 1);
  }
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
                              region.space == Space::kShared, region.size, 0, strides_of(array),
                              region.origin == Region::kHarness ? region.name : "",
                              region.origin <= Region::kManagedVariable});
  }
  return entry->second;
}

uint32_t Catalogue::array_of(const Access& access) {
  const NamedArray named = findings_.array_at(access.step.warp.block->launch, access.region,
                                              access.offset(first_lane(access.mask)));
  const auto [entry, is_new] = arrays_.try_emplace({named.address, named.name, named.element},
                                                   static_cast<uint32_t>(trace_.arrays.size()));
  if (!is_new) return entry->second;
  TracedArray& array = trace_.arrays.emplace_back(TracedArray{
      named.name, named.address - access.region.address, named.is_scalar, strides_of(named)});
  array.buffer = buffer_of(access);
  const ptx::DataType* element = named.element;
  for (size_t i = 0; i < array.strides.size(); ++i) element = element->element;
  if (element != nullptr) {
    array.element_bytes = element->bytes;
    add_fields(array.fields, *element, "", 0, 0);
  }
  return entry->second;
}

TracedOperation Catalogue::operation_of(const Access& access, Mask lanes) {
  const Instruction& instruction = access.instruction;
  TracedOperation operation{action_of(instruction.op), buffer_of(access), array_of(access),
                            instruction.type, access.site()};
  for (const int lane : LanesOf(lanes)) {
    for (size_t element = 0; element < instruction.elements(); ++element) {
      const uint64_t offset = access.offset(lane) + element * instruction.type.bytes;
      operation.effects.push_back(
          {access.step.warp.thread_of(lane), offset, bits_moved(access, lane, element, offset)});
    }
  }
  return operation;
}

std::optional<uint32_t> Catalogue::buffer_at(uint64_t address) const {
  const auto known = by_address_.find(address);
  return known == by_address_.end() ? std::nullopt : std::optional(known->second);
}

}  // namespace warplab::sim
