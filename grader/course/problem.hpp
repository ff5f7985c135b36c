// A lab's problem: its cases and its domain, or those of one of its parts.
#pragma once

#include <array>
#include <memory>
#include <set>

#include "course/lab.hpp"
#include "course/lab_library.hpp"

namespace warplab {

// Safe to use from several threads. It throws LabFault for a mistake in the lab's cases.cpp.
class Problem {
 public:
  explicit Problem(const LabLibraryFiles& files);

  // Has only the cases and the forms of one part.
  Problem only(const Part& part) const;
  // Throws unless each listed case belongs to one of the parts.
  void check_parts(const std::vector<Part>& parts) const;
  // Has only the timed case of that index, or with `and_later` the rest of the timed tier too.
  Problem timing(size_t index, bool and_later) const;

  const LabLibrary& library() const { return *library_; }
  std::vector<Case> cases(Tier tier, int warp_size) const;
  Case timed_case(int warp_size) const;
  std::vector<Buffer> buffers(const Case& test) const { return library_->list_buffers(test); }
  problem::Work least_work(const Case& test) const { return work_of(test, buffers(test)); }
  void measure(Case& test) const;  // sets what follows from its parameters

  const std::vector<Form>& domain() const { return domain_; }
  const Form* form_of(const Case& test) const;  // null if its parameters are outside the domain
  // Makes a case whose parameters were changed into an unlisted one. Returns false if the lab does
  // not allow those parameters.
  bool admit(Case& test) const;
  // Whether this parameter tells the part from the lab's others.
  bool is_selected_by(const std::string& parameter) const { return filter_.contains(parameter); }

  // The bytes of the largest case in the checked tier and the sweep.
  uint64_t small_bytes() const { return small_bytes_; }
  // The most that the host buffers of one listed case take.
  uint64_t host_bytes() const { return host_bytes_; }

 private:
  void check_form(const Form& form) const;
  void measure_listed_cases();
  void measure(Case& test, const std::vector<Buffer>& all) const;
  problem::Work work_of(const Case& test, const std::vector<Buffer>& all) const;
  double product_of_sizes(const Case& test) const;
  LabFault missing_case(std::string_view which) const;

  std::shared_ptr<const LabLibrary> library_;
  std::string part_name_;
  CaseFilter filter_;
  std::vector<Form> domain_;
  std::array<std::vector<Case>, 2> listed_;  // at 32 and 64 lanes
  std::set<std::string> varying_inputs_;     // those whose length is not the same in every case
  uint64_t small_bytes_ = 0;
  uint64_t largest_bytes_ = 0;
  uint64_t host_bytes_ = 0;
  double largest_product_ = 0;
};

// The first of the lab's parts that the case belongs to, or else the first of all.
const Part& part_of(const Lab& lab, const Case& test);

}  // namespace warplab
