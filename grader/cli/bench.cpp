#include "cli/setup.hpp"
namespace warplab {
int bench_all() { return 2; }
int bench_simulator() { return 2; }
int bench_regrade() { return 2; }
int bench_vendor() { return 2; }
}  // namespace warplab
