report_dep = declare_dependency(
  link_with: static_library(
    'report',
    'json.cpp',
    'terminal.cpp',
    dependencies: [system_dep, dependency('nlohmann_json')],
    override_options: ['optimization=0'],  # nothing here is hot, and it builds in half the time
  ),
  dependencies: system_dep,
)
