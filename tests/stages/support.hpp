// What the tests of several stages share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/fault.hpp"
#include "base/files.hpp"

namespace warplab {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// One of the stand-ins in doubles/, which are built beside the test program.
inline fs::path test_double(const std::string& name) {
  return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

template <typename Action>
std::string fault_from(Action action) {
  try {
    action();
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "no fault";
}

}  // namespace warplab
