# Tools for a lab's author: new-lab and verify.
authoring_dep = declare_dependency(
  link_with: static_library(
    'authoring',
    'new_lab.cpp',
    'verify_labs.cpp',
    dependencies: [release_dep, setup_dep],
    override_options: unoptimised,
  ),
  dependencies: [release_dep, setup_dep],
)
