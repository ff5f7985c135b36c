score_dep = declare_dependency(
  link_with: static_library(
    'score',
    'answer_file.cpp',
    'attempt.cpp',
    'failing_case.cpp',
    'grader.cpp',
    'hints.cpp',
    'mutants.cpp',
    'points.cpp',
    'rules.cpp',
    'trial.cpp',
    'verify.cpp',
    dependencies: [run_dep, gpu_dep],
    override_options: unoptimised,
  ),
  dependencies: [run_dep, gpu_dep],
)
