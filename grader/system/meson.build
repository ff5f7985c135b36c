# embed.process('page.html') yields a source that defines warplab::embedded::page_html.
embed = generator(
  find_program('embed'),
  output: '@PLAINNAME@.cpp',
  arguments: ['@INPUT@', '@OUTPUT@'],
)

system_dep = declare_dependency(
  link_with: static_library(
    'system',
    'cleanup.cpp',
    'demangle.cpp',
    'descriptor.cpp',
    'file_watch.cpp',
    'files.cpp',
    'markup.cpp',
    'memory.cpp',
    'pages.cpp',
    'settings.cpp',
    'text.cpp',
    dependencies: [finding_dep, dependency('tomlplusplus')],
  ),
  dependencies: finding_dep,
)
