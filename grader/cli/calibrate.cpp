// warplab calibrate
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

int calibrate_command(const CalibrateArguments& /*arguments*/) { throw Fault("not built yet"); }

}  // namespace warplab
