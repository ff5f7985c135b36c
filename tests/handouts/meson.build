# Holds the handouts to the product.
test(
  'handouts',
  executable(
    'handouts_test',
    'commands_test.cpp',
    'page.cpp',
    'pages_test.cpp',
    'transcript.cpp',
    dependencies: [grade_dep, gtest, gmock],
    kwargs: test_program,
  ),
  depends: [warplab, runtime_library],
  timeout: 600,
)
