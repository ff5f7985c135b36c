system_dep = declare_dependency(
  link_with: static_library(
    'system',
    'cleanup.cpp',
    'descriptor.cpp',
    'files.cpp',
    'text.cpp',
    dependencies: finding_dep,
  ),
  dependencies: finding_dep,
)
