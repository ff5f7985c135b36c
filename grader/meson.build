# These options are for the tests, and for libraries whose speed does not matter. Most of their
# compile time goes on headers, so each is a unity build: private names must differ between its
# files.
unoptimised = ['optimization=0', 'unity=on', 'unity_size=100']

# Each folder is one library, and defines a dependency named after it, such as `score_dep`. A
# library may depend only on those above it.
libraries = [
  'finding',
  'system',
  'advice',
  'sandbox',
  'simulator',
  'course',
  'build',
  'gpu',
  'report',
  'run',
  'score',
  'explain',
  'classroom',
  # What the commands do. These print for the user, but know nothing of the command line's parser.
  'console',
  'setup',
  'student',
  'inspect',
  'platforms',
  'release',
  'authoring',
  'calibration',
  'bench',
  'cli',
]

# This folder is on no include path. Each library gets an include root of its own in the build
# folder, which holds only a link to it. So "score/points.hpp" is found only by targets that depend
# on `score_dep`.
foreach name : libraries
  include_root = meson.current_build_dir() / 'include' / name
  run_command('mkdir', '-p', include_root, check: true)
  run_command('ln', '-sfr', meson.current_source_dir() / name, include_root, check: true)
  own_headers = include_directories('include' / name)
  subdir(name)
endforeach
