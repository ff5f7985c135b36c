explain_dep = declare_dependency(
  link_with: static_library(
    'explain',
    'alignment.cpp',
    'labels.cpp',
    'launch_figure.cpp',
    'page.cpp',
    'rows.cpp',
    'svg.cpp',
    'thread_figure.cpp',
    'thread_grid.cpp',
    'thread_symbols.cpp',
    'views.cpp',
    embed.process('counters.js', 'figure.css', 'memory_view.js', 'page.css', 'page.html', 'page.js'),
    dependencies: [run_dep, dependency('nlohmann_json')],
    override_options: unoptimised,
  ),
  dependencies: run_dep,
)
