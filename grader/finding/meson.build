finding_dep = declare_dependency(
  link_with: static_library('finding', 'finding.cpp', include_directories: [includes, own_headers]),
  include_directories: [includes, own_headers],
  dependencies: [fmt, threads],
)
