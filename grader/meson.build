# These options are for the tests, and for libraries whose speed does not matter. Most of their
# compile time goes on headers, so each is a unity build: private names must differ between its
# files.
unoptimised = ['optimization=0', 'unity=on', 'unity_size=100']

# Each folder is one library, and defines a dependency named after it, such as `score_dep`. A
# library may depend only on those above it.
subdir('finding')
subdir('system')
subdir('advice')
subdir('sandbox')
subdir('course')
subdir('build')
subdir('gpu')
subdir('simulator')
subdir('report')
subdir('run')
subdir('score')
subdir('explain')
subdir('classroom')

# What the commands do. These print for the user, but know nothing of the command line's parser.
subdir('console')
subdir('setup')
subdir('student')
subdir('inspect')
subdir('platforms')
subdir('release')
subdir('authoring')
subdir('calibration')
subdir('bench')

subdir('cli')
