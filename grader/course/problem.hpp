// A lab's problem: its cases.cpp, built and loaded into the grader.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>

#include "base/files.hpp"
#include "course/pattern.hpp"

namespace warplab {

using problem::Role;
using problem::Tier;

// Returns "checked", "sweep", "ladder" or "timed".
std::string_view name_of(Tier tier);

struct Case final : problem::Case {
  struct Parameter {
    std::string name;
    int value;
    std::optional<std::string> words = {};
  };

  int operator[](const char* parameter) const override;  // throws Fault
  std::optional<int> find(std::string_view parameter) const;

  bool is_listed() const { return ordinal != 0; }
  void set_patterns(std::vector<Pattern> others) {
    patterns = std::move(others);
    is_patterned = !patterns.empty();
  }

  std::vector<Parameter> parameters;
  std::vector<Pattern> patterns;  // written over the lab's own inputs
  // Its position in the lab's list, from 1. With the seed, that chooses the inputs. A case that is
  // not listed has 0, and the same inputs whatever the seed.
  uint64_t ordinal = 0;
  uint64_t bytes = 0;     // the size of its buffers except scratch, by which cases are compared
  double units = 0;       // of work
  bool is_round = false;  // the length of each input is a power of two, from 256 up
};

// One part of a lab's domain.
struct Form {
  std::vector<problem::Range> parameters;
  std::vector<problem::Elements> inputs;

  const problem::Elements* elements_of(const std::string& buffer) const;  // or null
};

// Each parameter has its least value. Problem::admit has yet to fill in the rest.
Case smallest_case(const Form& form, int warp_size);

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
  void measure(Case& test) const;  // sets what follows from its parameters

  const std::vector<Form>& domain() const { return domain_; }
  const Form* form_of(const Case& test) const;  // null if its parameters are outside the domain
  // Makes a case whose parameters were changed into an unlisted one. Returns false if the lab does
  // not allow those parameters.
  bool admit(Case& test) const;

  // The bytes of the largest case in the checked tier and the sweep.
  uint64_t small_bytes() const { return small_bytes_; }

 private:
  problem::Work work_of(const Case& test, const std::vector<Buffer>& all) const;
  double product_of_sizes(const Case& test) const;

  friend class CaseData;

  decltype(&problem::list_cases) list_cases_;
  decltype(&problem::list_buffers) list_buffers_;
  decltype(&problem::fill_inputs) fill_inputs_;
  decltype(&problem::judge) judge_;
  decltype(&problem::least_work) least_work_;
  std::vector<Form> domain_;
  std::array<std::vector<Case>, 2> listed_;  // at 32 and 64 lanes
  uint64_t small_bytes_ = 0;
  uint64_t largest_bytes_ = 0;
  double largest_product_ = 0;
};

}  // namespace warplab
