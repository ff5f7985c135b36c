// One test case of a lab, and its buffers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <warplab/problem.hpp>

#include "course/pattern.hpp"

namespace warplab {

using problem::Role;
using problem::Tier;

// Returns "checked", "sweep", "ladder" or "timed".
std::string_view name_of(Tier tier);

struct Case {
  struct Parameter {
    std::string name;
    int value;
    std::optional<std::string> words = {};
  };

  int operator[](const char* parameter) const;  // throws Fault
  std::optional<int> find(std::string_view parameter) const;

  bool is_listed() const { return ordinal != 0; }
  bool is_patterned() const { return !patterns.empty(); }

  Tier tier = Tier::kChecked;
  int warp_size = 32;
  std::vector<Parameter> parameters;
  std::vector<Pattern> patterns;  // written over the lab's own inputs
  // Its position in the lab's list, from 1. With the seed, that chooses the inputs. A case that is
  // not listed has 0, and the same inputs whatever the seed.
  uint64_t ordinal = 0;
  uint64_t bytes = 0;  // the size of its buffers except scratch, by which cases are compared
  double units = 0;    // of work
  // The length of each input is a power of two, from 256 up, or is the same in every listed case.
  bool is_round = false;
};

// Describes a case for a report: "n = 257, small integers".
std::string describe(const Case& test);

struct Buffer {
  std::string name;
  Role role;
  uint64_t element_bytes;
  uint64_t bytes;
  bool repeatable;
  bool is_on_host;

  uint64_t length() const { return bytes / element_bytes; }
  bool is_filled() const { return role == Role::kInput || role == Role::kInOut; }
};

// One part of a lab's domain.
struct Form {
  std::vector<problem::Range> parameters;
  std::vector<problem::Elements> inputs;

  const problem::Elements* elements_of(const std::string& buffer) const;  // or null
};

// Each parameter has its least value. Problem::admit has yet to fill in the rest.
Case smallest_case(const Form& form, int warp_size);

Case::Parameter parameter_from(const problem::Parameter& given);

}  // namespace warplab
