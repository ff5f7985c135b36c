test_programs += {
  'name': 'explain',
  'program': executable(
    'explain_test',
    'command_test.cpp',
    'trace_test.cpp',
    dependencies: [explain_dep, gtest, gmock],
    kwargs: test_program,
  ),
  'needs': [warplab, runtime_library],
}
