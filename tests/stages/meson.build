# Stand-ins, so that these tests need neither the simulator nor a GPU.
probe = executable('probe', 'doubles/probe.cpp', dependencies: base_dep, kwargs: test_program)
fake_gpu = executable(
  'fake_gpu',
  'doubles/fake_gpu.cpp',
  include_directories: includes,
  kwargs: test_program,
)
sample_cases = shared_module(
  'sample_cases',
  'doubles/sample_cases.cpp',
  include_directories: includes,
  kwargs: test_program,
)
idle_objects = static_library(
  'idle_objects',
  'doubles/idle_runtime.cpp',
  build_by_default: false,
  override_options: ['b_sanitize=none'],
)
# Meson's own archive is a thin one, whose members a confined linker may not read.
idle_runtime = custom_target(
  input: idle_objects.extract_all_objects(recursive: false),
  output: 'libidle_runtime.a',
  command: ['ar', 'rcs', '@OUTPUT@', '@INPUT@'],
)

test_programs += {
  'name': 'stages',
  'program': executable(
    'stages_test',
    'build_test.cpp',
    'cases_test.cpp',
    'gpu_test.cpp',
    'lab_test.cpp',
    'sandbox_test.cpp',
    'system_test.cpp',
    dependencies: [toolchain_dep, gtest, gmock],
    kwargs: test_program,
  ),
  'needs': [probe, fake_gpu, sample_cases, idle_runtime],
}
