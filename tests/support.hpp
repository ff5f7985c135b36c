// What the tests of the simulator and of the whole product share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "base/sandbox/process.hpp"
#include "grade/report/terminal.hpp"
#include "toolchain/builder.hpp"
#include "toolchain/compilers.hpp"

namespace warplab {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// "default", "nvcc", or the name of a clang. Null if it is not installed.
inline std::unique_ptr<Builder> builder_for(const std::string& compiler) {
  if (compiler == "default") return std::make_unique<Builder>(find_kit(), Frontend::kAuto);
  if (compiler == "nvcc")
    return find_nvcc() ? std::make_unique<Builder>(find_kit(), Frontend::kNvcc) : nullptr;
  if (!find_program(compiler)) return nullptr;
  setenv("WARPLAB_CLANG", compiler.c_str(), 1);
  auto builder = std::make_unique<Builder>(find_kit(), Frontend::kClang);
  builder->frontend_description();  // makes it look now
  unsetenv("WARPLAB_CLANG");
  return builder;
}

inline std::vector<std::string> error_kinds(const std::vector<Finding>& findings) {
  std::vector<std::string> kinds;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::kError) kinds.emplace_back(name_of(finding.kind));
  }
  std::sort(kinds.begin(), kinds.end());
  kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
  return kinds;
}

inline std::string text_of(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += render(finding, [](const std::string&) { return ""; }, {});
  return text;
}

}  // namespace warplab
