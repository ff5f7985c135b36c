test_programs += {
  'name': 'simulator',
  'program': executable(
    'simulator_test',
    'cost_test.cpp',
    'layers_test.cpp',
    'messages_test.cpp',
    'profile_test.cpp',
    'programs_test.cpp',
    'runtime_test.cpp',
    'shortcuts_test.cpp',
    'timeline_test.cpp',
    dependencies: [grade_dep, gtest, gmock],
    kwargs: test_program,
  ),
  'needs': runtime_library,
}
