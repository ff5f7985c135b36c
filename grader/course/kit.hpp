// Where the kit's own files are.
#pragma once

#include "system/files.hpp"

namespace warplab {

struct Kit {
  fs::path root;             // holds labs/, common/, handouts/, profiles/ and perhaps solutions/
  fs::path runtime_library;  // the simulator's CUDA runtime, a static library
  fs::path cache;            // of builds
};

// Finds them from the running program's own location. Throws Fault.
// Any program two folders deep in the build will do: the grader, or a test.
Kit find_kit();

}  // namespace warplab
