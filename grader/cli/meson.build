warplab = executable(
  'warplab',
  'bench.cpp',
  'bench_model.cpp',
  'calibrate.cpp',
  'grade.cpp',
  'main.cpp',
  'run.cpp',
  'setup.cpp',
  'verify.cpp',
  cpp_args: '-DWARPLAB_VERSION="@0@"'.format(meson.project_version()),
  dependencies: [score_dep, report_dep, dependency('CLI11')],
  override_options: ['optimization=0'],  # nothing here is hot, and it builds in half the time
)
