test_programs += {
  'name': 'release',
  'program': executable(
    'release_test',
    'platforms_test.cpp',
    'site_test.cpp',
    'student_test.cpp',
    'template_test.cpp',
    dependencies: [classroom_dep, release_dep, dependency('nlohmann_json'), gtest, gmock],
    kwargs: test_program,
  ),
  'needs': [warplab, runtime_library],
}
