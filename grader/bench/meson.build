# The benchmarks behind the figures in docs/.
bench_dep = declare_dependency(
  link_with: static_library(
    'bench',
    'bench.cpp',
    'class.cpp',
    'model.cpp',
    'regrade.cpp',
    'repeat.cpp',
    'simulator.cpp',
    'vendor.cpp',
    include_directories: own_headers,
    dependencies: [calibration_dep, classroom_dep, setup_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [calibration_dep, classroom_dep, setup_dep],
)
