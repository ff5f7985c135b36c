advice_dep = declare_dependency(
  link_with: static_library(
    'advice',
    'advice.cpp',
    'host.cpp',
    'memory.cpp',
    'races.cpp',
    'synchronisation.cpp',
    dependencies: [finding_dep, system_dep],
    override_options: unoptimised,
  ),
  dependencies: [finding_dep, system_dep],
)
