# Seeded tests on random programs. WARPLAB_SEEDS=1000-5000 runs other seeds than the usual ones.
# Some of those meet a compiler's own fault: clang 14 -O3 gets seed 23 wrong, with a `bfe.u64`.
test_programs += {
  'name': 'random races',
  'program': executable(
    'race_test',
    'race_oracle.cpp',
    'race_program.cpp',
    'race_test.cpp',
    'race_text.cpp',
    dependencies: [grade_dep, gtest],
    kwargs: test_program,
  ),
}

test_programs += {
  'name': 'random arithmetic',
  'program': executable(
    'arithmetic_test',
    'arithmetic_program.cpp',
    'arithmetic_test.cpp',
    dependencies: [grade_dep, gtest, gmock],
    kwargs: test_program,
  ),
}

test_programs += {
  'name': 'random kernels',
  'program': executable(
    'engine_test',
    'engine_program.cpp',
    'engine_test.cpp',
    dependencies: [simulator_dep, gtest],
    kwargs: test_program,
  ),
}
