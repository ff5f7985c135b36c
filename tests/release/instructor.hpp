// A fixture that runs commands as an instructor does, in a copy of the kit that the test may edit.
#pragma once

#include "releases.hpp"

namespace warplab {

class SlowInstructor : public testing::Test {
 protected:
  void SetUp() override {
    make_folders(kit);
    for (const fs::path& entry : fs::directory_iterator(find_kit().root)) {
      const std::string name = entry.filename();
      if (!name.starts_with("build") && name != ".cache" && name != ".git" && name != "dist")
        fs::copy(entry, kit / name, fs::copy_options::recursive);
    }
    fake_build(kit);
  }

  Outcome call(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), kit / "build/grader/cli/warplab");
    return run_in(kit, arguments);
  }

  // Expects exit status 2, and returns the output.
  std::string refusal(const std::vector<std::string>& arguments) const {
    const Outcome outcome = call(arguments);
    EXPECT_EQ(outcome.code, 2) << outcome.output;
    return outcome.output;
  }

  static void append(const fs::path& file, const std::string& text) {
    write_file(file, read_file(file) + text);
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  ScratchFolder scratch;
  fs::path kit = scratch.path() / "kit";
  fs::path out = scratch.path() / "Zoë's course";
  // NOLINTEND(misc-non-private-member-variables-in-classes)
};

using LongInstructor = SlowInstructor;

}  // namespace warplab
