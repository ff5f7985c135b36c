# A student's loop of editing and grading: grade, watch and hint.
student_dep = declare_dependency(
  link_with: static_library(
    'student',
    'grade.cpp',
    'hint.cpp',
    'watch.cpp',
    dependencies: [setup_dep],
    override_options: unoptimised,
  ),
  dependencies: [setup_dep],
)
