# Releases the course to students and autograders, without its answers.
release_dep = declare_dependency(
  link_with: static_library(
    'release',
    'allow_list.cpp',
    'bundles.cpp',
    'folder.cpp',
    'leaks.cpp',
    'links.cpp',
    'markdown_page.cpp',
    'notebook.cpp',
    'package.cpp',
    'release.cpp',
    'shipped_grader.cpp',
    'site.cpp',
    embed.process('site.css', 'site_page.html'),
    cpp_args: version_macro,
    include_directories: own_headers,
    dependencies: [setup_dep, libcmark_gfm, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  include_directories: own_headers,
  dependencies: [setup_dep],
)
