test(
  'product',
  executable(
    'product_test',
    'cheating_test.cpp',
    'command_test.cpp',
    'grading_test.cpp',
    'install_test.cpp',
    'misbehaviour_test.cpp',
    'student_loop_test.cpp',
    'toolchain_test.cpp',
    dependencies: [score_dep, report_dep, dependency('nlohmann_json'), gtest, gmock],
    kwargs: test_program,
  ),
  depends: [warplab, runtime_library],
  timeout: 1200,
  priority: 1,
)
