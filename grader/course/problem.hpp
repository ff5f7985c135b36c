// A lab's problem: its cases.cpp, built and loaded into the grader.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>

#include "base/files.hpp"

namespace warplab {

using problem::Role;
using problem::Tier;

// Returns "checked", "sweep", "ladder" or "timed".
std::string_view name_of(Tier tier);

struct Case final : problem::Case {
  struct Parameter {
    std::string name;
    int value;
    std::string words;
  };

  int operator[](const char* parameter) const override;  // throws Fault
  std::optional<int> find(std::string_view parameter) const;

  std::vector<Parameter> parameters;
  uint64_t ordinal = 0;  // its position in the lab's list; with the seed, it chooses the inputs
  uint64_t bytes = 0;    // the size of its buffers except scratch, by which cases are compared
};

// Describes a case for a report: "n = 257, small integers".
std::string describe(const Case& test);

// Returns the Call that the harness gets for this case, with its buffers left null.
Call call_for(const Case& test);

struct Buffer {
  std::string name;
  Role role;
  uint64_t element_bytes;
  uint64_t bytes;
  bool repeatable;

  bool is_filled() const { return role == Role::kInput || role == Role::kInOut; }
};

// The functions of a lab's cases.cpp. They are safe to call from several threads, and throw Fault
// for a mistake in that file.
class Problem {
 public:
  explicit Problem(const fs::path& shared_library);

  std::vector<Case> cases(Tier tier, int warp_size) const;
  Case timed_case(int warp_size) const;
  std::vector<Buffer> buffers(const Case& test) const;
  problem::Work least_work(const Case& test) const;

 private:
  friend class CaseData;

  decltype(&problem::list_cases) list_cases_;
  decltype(&problem::list_buffers) list_buffers_;
  decltype(&problem::fill_inputs) fill_inputs_;
  decltype(&problem::judge) judge_;
  decltype(&problem::least_work) least_work_;
};

}  // namespace warplab
