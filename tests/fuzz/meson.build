fuzz_targets = declare_dependency(
  link_with: static_library(
    'fuzz_targets',
    'damage.cpp',
    'targets.cpp',
    dependencies: [grade_dep],
    build_by_default: false,
  ),
  dependencies: [grade_dep],
)

test_programs += {
  'name': 'damaged input',
  'program': executable(
    'damage_test',
    'damage_test.cpp',
    dependencies: [fuzz_targets, course_dep, gtest, gmock],
    kwargs: test_program,
  ),
}

# These exist only in a build that tests/fuzz/run has set up.
if '-fsanitize=fuzzer-no-link' in get_option('cpp_args')
  foreach input : ['ptx', 'messages']
    executable(
      input + '_fuzzer',
      input + '_fuzzer.cpp',
      dependencies: [fuzz_targets, course_dep],
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endforeach
endif
