release_dep = declare_dependency(
  link_with: static_library(
    'release',
    'allow_list.cpp',
    'folder.cpp',
    'handed_in.cpp',
    'leaks.cpp',
    'links.cpp',
    'new_lab.cpp',
    'packages.cpp',
    'zip.cpp',
    dependencies: [score_dep, report_dep, libarchive],
    override_options: unoptimised,
  ),
  dependencies: [score_dep, report_dep],
)
