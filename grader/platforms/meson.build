# The entry points and result formats for autograders and learning platforms.
platforms_dep = declare_dependency(
  link_with: static_library(
    'platforms',
    'autograde.cpp',
    'batch.cpp',
    'markdown.cpp',
    'platform_results.cpp',
    'workflow_commands.cpp',
    include_directories: own_headers,
    dependencies: [classroom_dep, setup_dep, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [classroom_dep, setup_dep],
)
