# A student's loop of editing and grading: grade, watch and hint.
student_dep = declare_dependency(
  link_with: static_library(
    'student',
    'grade.cpp',
    'hint.cpp',
    'watch.cpp',
    include_directories: own_headers,
    dependencies: [setup_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [setup_dep],
)
