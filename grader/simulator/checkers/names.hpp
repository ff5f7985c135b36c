// Names for threads and for memory, as the kernel's source has them.
#pragma once

#include "simulator/exec/launch.hpp"
#include "simulator/ir/lanes.hpp"

namespace warplab::sim {

std::string position_name(std::string_view noun, const Dim3& size, uint64_t index);
std::string thread_name(const Launch& launch, uint32_t thread);  // "thread 5", "thread (5, 2)"
std::string block_name(const Launch& launch, uint64_t block);
std::string lanes_name(Mask lanes);              // "lane 3", "lanes 0-7 and 16-31"
std::string barrier_count_name(uint32_t count);  // "64 threads"; for 0, "the whole block"

// A variable, or the memory from one of a kernel's pointers to the end of its allocation.
struct NamedArray {
  std::string name;  // may be a phrase: "the allocation from main.cu:12"
  uint64_t address = 0;
  uint64_t bytes = 0;
  const ptx::DataType* element = nullptr;  // null if unknown
  bool is_scalar = false;                  // declared without a subscript

  static NamedArray of_variable(std::string name, uint64_t address, uint64_t bytes,
                                const ptx::DataType* type);

  // If the element's type is unknown, it is taken to be `unit` bytes, the size of the access.
  std::string element_at(uint64_t where, uint32_t unit) const;  // "tile[1][0]", "points[3].x"
  std::string extent(uint32_t unit) const;                      // "16 x 17 elements"
  std::optional<std::string> declaration() const;  // "tile[16][17]", with two dimensions or more
};

// The parameter through which the launch most likely reaches `address` of `region`.
std::optional<NamedArray> parameter_for(const Launch& launch, const Region& region,
                                        uint64_t address);

}  // namespace warplab::sim
