gpu_dep = declare_dependency(
  link_with: static_library(
    'gpu',
    'find_gpu.cpp',
    'harness_process.cpp',
    'measure.cpp',
    'timing.cpp',
    dependencies: [course_dep, sandbox_dep, dependency('dl')],
  ),
  dependencies: [course_dep, sandbox_dep],
)
