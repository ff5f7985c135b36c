test_programs += {
  'name': 'classroom',
  'program': executable(
    'classroom_test',
    'class_test.cpp',
    'overview_test.cpp',
    'parts_test.cpp',
    'term_test.cpp',
    dependencies: [
      classroom_dep,
      libarchive,
      libseccomp,
      gtest,
      gmock,
    ],
    kwargs: test_program,
  ),
  'needs': [warplab, warplab_bench, runtime_library],
}
