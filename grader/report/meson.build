report_dep = declare_dependency(
  link_with: static_library(
    'report',
    'json.cpp',
    'junit.cpp',
    'markdown.cpp',
    'platform_results.cpp',
    'terminal.cpp',
    'workflow_commands.cpp',
    dependencies: [advice_dep, system_dep, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  dependencies: [advice_dep, system_dep],
)
