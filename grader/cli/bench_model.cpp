// warplab bench model, and warplab bench repeat (ten measured gradings of one submission)
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

int bench_model() { throw Fault("not built yet"); }
int bench_repeat() { throw Fault("not built yet"); }

}  // namespace warplab
