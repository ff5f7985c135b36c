test_programs += {
  'name': 'classroom',
  'program': executable(
    'classroom_test',
    'class_test.cpp',
    'intake_test.cpp',
    'lateness_test.cpp',
    'ledger_test.cpp',
    'overview_test.cpp',
    'people_test.cpp',
    'publish_test.cpp',
    'random_term_test.cpp',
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
