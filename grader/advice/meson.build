advice_dep = declare_dependency(
  link_with: static_library(
    'advice',
    'advice.cpp',
    'host.cpp',
    'memory.cpp',
    'races.cpp',
    'synchronisation.cpp',
    include_directories: own_headers,
    dependencies: [finding_dep, system_dep],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [finding_dep, system_dep],
)
