gtest = dependency('gtest', main: true)
gmock = dependency('gmock')

# Tests are built by `warplab test`, not by a plain build, and without optimisation: it is quicker.
test_program = {'build_by_default': false, 'override_options': unoptimised}

subdir('stages')
subdir('simulator')
subdir('properties')
subdir('fuzz')
subdir('product')
subdir('explain')
subdir('handouts')
subdir('classroom')
subdir('release')
