test(
  'explain',
  executable(
    'explain_test',
    'command_test.cpp',
    'trace_test.cpp',
    dependencies: [explain_dep, gtest, gmock],
    kwargs: test_program,
  ),
  depends: [warplab, runtime_library],
  timeout: 600,
)
