# Finds a real GPU, and checks and times labs on it.
gpu_dep = declare_dependency(
  link_with: static_library(
    'gpu',
    'discovery.cpp',
    'find_cuda_gpu.cpp',
    'find_hip_gpu.cpp',
    'harness_process.cpp',
    'lock.cpp',
    'measure.cpp',
    'time_programs.cpp',
    'timing.cpp',
    include_directories: own_headers,
    dependencies: [build_dep, course_dep, sandbox_dep, dependency('dl')],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [build_dep, course_dep, sandbox_dep],
)
