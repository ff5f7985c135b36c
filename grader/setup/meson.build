# Sets up a grader for this machine, and diagnoses a machine that cannot grade.
setup_dep = declare_dependency(
  link_with: static_library(
    'setup',
    'doctor.cpp',
    'grading.cpp',
    cpp_args: version_macro,
    include_directories: own_headers,
    dependencies: [console_dep, score_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [console_dep, score_dep],
)
