// Runs `warplab class` as an instructor would, and reads what it wrote.
#pragma once

#include "base/markup.hpp"
#include "classes.hpp"
#include "classroom/ledger/store.hpp"

namespace warplab::classroom {

class SlowClass : public testing::Test {
 protected:
  Strings command(const Strings& more) const {
    Strings words = {program(), "class", in, "--out", out, "--quick", "--labs"};
    words.insert(words.end(), labs.begin(), labs.end());
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Outcome grade_all(const Strings& more = {}, const Strings& environment = {}) const {
    return run({.arguments = command(more), .environment = environment});
  }

  Strings column(const std::string& title, const std::string& file = "gradebook.csv") const {
    return column_of(out / file, title);
  }

  void hand_in(const std::string& student, const std::string& kernel) const {
    save(in / student / kKernel, kernel);
  }

  void hand_in_three() const {
    hand_in("ann", right);
    hand_in("bo", slow);
    hand_in("cy", racy);
  }

  // One of the scripts beside this file, as a program of that name.
  fs::path install(const std::string& script, const std::string& name) const {
    const std::string text = fill_template(
        read_file(scripts / script), {{"clang", find_clang("clang-19").value_or("").string()}});
    fs::path file = save(scratch.path() / "tools" / name, text);
    fs::permissions(file, fs::perms::owner_all);
    return file;
  }

  size_t results() const {
    size_t count = 0;
    std::error_code error;
    for (const auto& entry :
         fs::recursive_directory_iterator(out / Store::kFolder / "results", error))
      count += entry.is_regular_file() ? 1 : 0;
    return count;
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  Strings labs = {"2"};
  ScratchFolder scratch;
  fs::path scripts = find_kit().root / "tests/classroom";
  fs::path in = scratch.path() / "Zoë's class";
  fs::path out = scratch.path() / "grades (100%)";
  Lab lab = lab_numbered("2");
  std::string right = solution_of(lab);
  std::string racy = solution_of(lab, "mistakes/missing_barrier.cu");
  std::string slow = read_file(lab.folder / "baseline.cu");
  // NOLINTEND(misc-non-private-member-variables-in-classes)
};

}  // namespace warplab::classroom
