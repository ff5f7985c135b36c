// Where the kit's own files are.
#pragma once

#include "base/files.hpp"

namespace warplab {

struct Kit {
  fs::path root;             // holds labs/, handouts/, profiles/ and perhaps solutions/
  fs::path common;           // common/, which a released copy unpacks into its build/
  fs::path runtime_library;  // the simulator's CUDA runtime, a static library
  fs::path cache;            // the folder for cached builds
  bool installed = false;    // if false, `root` is a checkout, and holds the answers too
};

// Finds the kit from the location of the running program, which must be an installed grader or lie
// two folders deep in the build, as the tests do. Throws Fault.
Kit find_kit();

}  // namespace warplab
