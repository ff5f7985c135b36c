# For the tests, and for libraries whose speed matters little. -Og builds faster than -O0, which
# emits every small function of the standard library.
barely_optimised = unity + ['optimization=g']

# Each folder is one library, and defines a dependency named after it, such as `grade_dep`. A
# library may depend only on those above it.
libraries = [
  'base',
  'simulator',
  'course',
  'toolchain',
  'grade',
  'explain',
  'classroom',
  'quiz',
  'release',
  'cli',
]

# This folder is on no include path. Each library gets an include root of its own in the build
# folder, which holds only a link to it. So "grade/choices.hpp" is found only by targets that depend
# on `grade_dep`.
foreach name : libraries
  include_root = meson.current_build_dir() / 'include' / name
  run_command('mkdir', '-p', include_root, check: true)
  run_command('ln', '-sfr', meson.current_source_dir() / name, include_root, check: true)
  own_headers = include_directories('include' / name)
  subdir(name)
endforeach
