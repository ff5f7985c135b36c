# Exit statuses, and text and progress on the user's terminal.
console_dep = declare_dependency(
  link_with: static_library(
    'console',
    'output.cpp',
    'paths.cpp',
    include_directories: own_headers,
    dependencies: [report_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [report_dep],
)
