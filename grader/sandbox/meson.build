sandbox_dep = declare_dependency(
  link_with: static_library(
    'sandbox',
    'confinement.cpp',
    'early_end.cpp',
    'environment.cpp',
    'file_rules.cpp',
    'interrupt.cpp',
    'process.cpp',
    'software.cpp',
    'spawn.cpp',
    'system_call_filter.cpp',
    include_directories: own_headers,
    dependencies: [system_dep, libseccomp],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: system_dep,
)
