gtest = dependency('gtest', main: true)
gmock = dependency('gmock')

# Tests are built by `warplab test`, not by a plain build, and without optimisation: it is quicker.
test_program = {'build_by_default': false, 'override_options': unoptimised}

# `warplab test --quick` leaves out the tests that build or grade many programs.
slow_tests = [
  'Answers/*',
  'Browser.*',
  'Cheating.*',
  'Class.*',
  'Classroom50.*',
  'Compilers/*',
  'Each/Build.*',
  'Grade.*ModelSolutions*',
  'GradescopeZip.*',
  'Grading.DeletingAnyBarrier*',
  'Instructor.*',
  'MentionedCommands.*',
  'RandomKernels.*',
  'SpeedModel.*',
  'Tiers.*',
  'Toolchain.*',
  'Toolkit.*',
  'Verify.*',
  'Workflow.*',
]
add_test_setup('quick', env: {'GTEST_FILTER': '-' + ':'.join(slow_tests)})

subdir('stages')
subdir('simulator')
subdir('properties')
subdir('fuzz')
subdir('product')
subdir('explain')
subdir('handouts')
subdir('classroom')
subdir('release')
