sandbox_dep = declare_dependency(
  link_with: static_library(
    'sandbox',
    'early_end.cpp',
    'environment.cpp',
    'interrupt.cpp',
    'process.cpp',
    'spawn.cpp',
    'system_call_filter.cpp',
    'write_rules.cpp',
    dependencies: [system_dep, dependency('libseccomp')],
    override_options: unoptimised,
  ),
  dependencies: system_dep,
)
