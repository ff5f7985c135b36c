# Holds the handouts to the product.
test_programs += {
  'name': 'handouts',
  'program': executable(
    'handouts_test',
    'commands_test.cpp',
    'page.cpp',
    'pages_test.cpp',
    'transcript.cpp',
    dependencies: [grade_dep, gtest, gmock],
    kwargs: test_program,
  ),
  'needs': [warplab, runtime_library],
}
