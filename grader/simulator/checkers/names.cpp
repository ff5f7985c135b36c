#include "simulator/checkers/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace warplab::sim {
namespace {

using ptx::DataType;

constexpr int kDeepestPath = 8;

bool is_array(const DataType* type) {
  return type != nullptr && type->kind == DataType::kArray && type->element->bytes != 0;
}

// Returns the subscripts and members, such as "[2].x", that lead to `unit` bytes within an object.
// It stops at a member whose name starts with an underscore, since that is internal to a library.
std::string path_within(const DataType* type, uint64_t offset, uint32_t unit) {
  std::string path;
  for (int depth = 0; type != nullptr && depth < kDeepestPath; ++depth) {
    if (is_array(type)) {
      type = type->element;
      path += fmt::format("[{}]", offset / type->bytes);
      offset %= type->bytes;
      continue;
    }
    const auto member = std::ranges::find_if(type->members, [&](const ptx::Declaration& any) {
      return offset - any.offset < any.type->bytes && unit <= any.type->bytes;
    });
    if (member == type->members.end() || member->name.empty() || member->name[0] == '_') break;
    path += "." + member->name;
    offset -= member->offset;
    type = member->type;
  }
  return path;
}

uint64_t element_bytes(const NamedArray& array, uint32_t unit) {
  return array.element != nullptr && array.element->bytes != 0 ? array.element->bytes : unit;
}

std::vector<uint64_t> dimensions_of(const NamedArray& array, uint32_t unit) {
  std::vector<uint64_t> dimensions = {array.bytes / element_bytes(array, unit)};
  for (const DataType* row = array.element; is_array(row) && dimensions.size() < kDeepestPath;
       row = row->element)
    dimensions.push_back(row->bytes / row->element->bytes);
  return dimensions;
}

}  // namespace

std::string position_name(std::string_view noun, const Dim3& size, uint64_t index) {
  const Dim3 at = size.position_of(index);
  if (size.z > 1) return fmt::format("{} ({}, {}, {})", noun, at.x, at.y, at.z);
  if (size.y > 1) return fmt::format("{} ({}, {})", noun, at.x, at.y);
  return fmt::format("{} {}", noun, at.x);
}

std::string thread_name(const Launch& launch, uint32_t thread) {
  return position_name("thread", launch.block, thread);
}

std::string block_name(const Launch& launch, uint64_t block) {
  return position_name("block", launch.grid, block);
}

std::string lanes_name(Mask lanes) {
  constexpr int kMostRuns = 3;
  std::string text = std::has_single_bit(lanes) ? "lane " : "lanes ";
  for (int runs = 0; lanes != 0; ++runs) {
    if (runs == kMostRuns) return text + fmt::format(" and {} more", std::popcount(lanes));
    const int first = first_lane(lanes);
    const int end = first + std::countr_one(lanes >> first);
    lanes &= ~low_bits(end);
    if (runs != 0) text += lanes == 0 ? " and " : ", ";
    text += end == first + 1 ? std::to_string(first) : fmt::format("{}-{}", first, end - 1);
  }
  return text;
}

std::string barrier_count_name(uint32_t count) {
  return count == 0 ? "the whole block" : counted(count, "thread");
}

NamedArray NamedArray::of_variable(std::string name, uint64_t address, uint64_t bytes,
                                   const DataType* type) {
  return {std::move(name), address, bytes, is_array(type) ? type->element : type, !is_array(type)};
}

std::string NamedArray::element_at(uint64_t where, uint32_t unit) const {
  const auto size = static_cast<int64_t>(element_bytes(*this, unit));
  const auto offset = static_cast<int64_t>(where - address);
  const int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
  if (name.find(' ') != std::string::npos) return fmt::format("element {} of {}", index, name);
  const std::string path = path_within(element, offset - index * size, unit);
  if (is_scalar && index == 0 && bytes == static_cast<uint64_t>(size)) return name + path;
  return fmt::format("{}[{}]{}", name, index, path);
}

std::string NamedArray::extent(uint32_t unit) const {
  const std::vector<uint64_t> dimensions = dimensions_of(*this, unit);
  if (dimensions.size() == 1) return counted(dimensions[0], "element");
  return fmt::format("{} elements", join_with(dimensions, " x "));
}

std::optional<std::string> NamedArray::declaration() const {
  if (!is_array(element)) return std::nullopt;
  return fmt::format("{}[{}]", name, join_with(dimensions_of(*this, 1), "]["));
}

// If several parameters point into the allocation, this picks the nearest at or below the address.
std::optional<NamedArray> parameter_for(const Launch& launch, const Region& region,
                                        uint64_t address) {
  std::optional<NamedArray> nearest;
  for (size_t i = 0; i < launch.pointers.size(); ++i) {
    const uint64_t pointer = launch.pointers[i];
    if (pointer - region.address > region.size) continue;
    if (nearest && address - pointer >= address - nearest->address) continue;
    const ptx::Declaration& parameter = launch.kernel->pointers[i];
    nearest = {parameter.name, pointer, region.address + region.size - pointer,
               parameter.type->element};
  }
  return nearest;
}

}  // namespace warplab::sim
