system_dep = declare_dependency(
  link_with: static_library(
    'system',
    'cleanup.cpp',
    'descriptor.cpp',
    'files.cpp',
    'settings.cpp',
    'text.cpp',
    dependencies: [finding_dep, dependency('tomlplusplus')],
  ),
  dependencies: finding_dep,
)
