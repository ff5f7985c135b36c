// A lab's cases.cpp, built and loaded into the grader. Every call of its code goes through here.
#pragma once

#include <functional>

#include "base/fault.hpp"
#include "course/case.hpp"
#include "course/data_files.hpp"

namespace warplab {

struct LabLibraryFiles {
  fs::path shared_library;
  std::string lab = {};  // its id
  std::vector<fs::path> data_folders = {};
  bool lists_hidden_cases = false;  // in place of the others
};

// Safe to use from several threads. If the lab's function crashes, hangs, throws or misuses the
// interface, these throw a LabFault that names it.
class LabLibrary {
 public:
  explicit LabLibrary(const LabLibraryFiles& files);

  bool lists_hidden_cases() const { return files_.lists_hidden_cases; }

  std::vector<Case> list_cases(int warp_size) const;
  std::vector<Form> state_domain() const;
  std::vector<Buffer> list_buffers(const Case& test) const;
  void least_work(const Case& test, problem::Work& work) const;
  void fill_inputs(const Case& test, const problem::Data& data, Random& random) const;
  void judge(const Case& test, const problem::Data& data, problem::Verdict& verdict) const;

  // For what is wrong with the result of a function, and shows only later.
  LabFault fault_in(std::string_view function, std::string_view what) const;

 private:
  template <typename Function>
  Function* find(const char* name) const;
  // `test` may be null.
  void guarded(const char* function, const Case* test, const std::function<void()>& call) const;

  LabLibraryFiles files_;
  void* handle_;
  mutable DataFiles data_;
};

}  // namespace warplab
