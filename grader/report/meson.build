# Reports, and their text, JSON and JUnit forms.
report_dep = declare_dependency(
  link_with: static_library(
    'report',
    'baseline_time.cpp',
    'json.cpp',
    'junit.cpp',
    'terminal.cpp',
    include_directories: own_headers,
    dependencies: [advice_dep, simulator_dep, system_dep, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [advice_dep, simulator_dep, system_dep],
)
