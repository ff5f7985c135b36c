finding_dep = declare_dependency(
  link_with: static_library('finding', 'finding.cpp', include_directories: includes),
  include_directories: includes,
  dependencies: [fmt, threads],
)
