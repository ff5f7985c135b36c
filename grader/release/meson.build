release_dep = declare_dependency(
  link_with: static_library(
    'release',
    'allow_list.cpp',
    'archives.cpp',
    'bundles.cpp',
    'folder.cpp',
    'leaks.cpp',
    'links.cpp',
    'new_lab.cpp',
    'notebook.cpp',
    'shipped_grader.cpp',
    cpp_args: version_macro,
    dependencies: [score_dep, report_dep, libarchive, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  dependencies: [score_dep, report_dep],
)
