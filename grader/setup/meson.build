# Sets up a grader for this machine, and diagnoses a machine that cannot grade.
setup_dep = declare_dependency(
  link_with: static_library(
    'setup',
    'doctor.cpp',
    'grading.cpp',
    cpp_args: version_macro,
    dependencies: [console_dep, score_dep],
    override_options: unoptimised,
  ),
  dependencies: [console_dep, score_dep],
)
