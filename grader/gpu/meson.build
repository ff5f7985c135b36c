gpu_dep = declare_dependency(
  link_with: static_library(
    'gpu',
    'find_cuda_gpu.cpp',
    'find_hip_gpu.cpp',
    'harness_process.cpp',
    'measure.cpp',
    'survey.cpp',
    'timing.cpp',
    'turns.cpp',
    dependencies: [course_dep, sandbox_dep, dependency('dl')],
    override_options: unoptimised,
  ),
  dependencies: [course_dep, sandbox_dep],
)
