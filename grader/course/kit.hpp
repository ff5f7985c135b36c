// Where the kit's own files are.
#pragma once

#include "system/files.hpp"

namespace warplab {

struct Kit {
  fs::path root;             // holds labs/, handouts/, profiles/ and perhaps solutions/
  fs::path common;           // common/, which a released copy unpacks into its build/
  fs::path runtime_library;  // the simulator's CUDA runtime, a static library
  fs::path cache;            // of builds
  bool installed = false;    // else `root` is a checkout, and holds the answers too
};

// Finds them from the running program's own location. Throws Fault.
// That is an installed grader, or any program two folders deep in the build, such as a test.
Kit find_kit();

}  // namespace warplab
