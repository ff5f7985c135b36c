# Runs one program or kernel for a person to look at: run and explain.
inspect_dep = declare_dependency(
  link_with: static_library(
    'inspect',
    'check_program.cpp',
    'explain_code.cpp',
    include_directories: own_headers,
    dependencies: [explain_dep, setup_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [explain_dep, setup_dep],
)
