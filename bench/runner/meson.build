# The benchmarks behind the figures in docs/. `./warplab bench` builds and runs this program.
warplab_bench = executable(
  'warplab-bench',
  'bench.cpp',
  'class.cpp',
  'fixes.cpp',
  'main.cpp',
  'model.cpp',
  'registers.cpp',
  'regrade.cpp',
  'repeat.cpp',
  'search.cpp',
  'simulator.cpp',
  'vendor.cpp',
  dependencies: [classroom_dep, dependency('CLI11')],
  override_options: barely_optimised,
  build_by_default: false,
)
