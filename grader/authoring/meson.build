# Tools for a lab's author: new-lab and verify.
authoring_dep = declare_dependency(
  link_with: static_library(
    'authoring',
    'new_lab.cpp',
    'verify_labs.cpp',
    include_directories: own_headers,
    dependencies: [release_dep, setup_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [release_dep, setup_dep],
)
